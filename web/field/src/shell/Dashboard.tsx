import { useQuery } from "@tanstack/react-query";
import { useMay } from "../access/session";
import { ExerciseBanner } from "../exercise/ExerciseBanner";
import { formsQuery } from "../forms/schema";
import { Inbox } from "../inbox/Inbox";
import { usePicture } from "../picture/store";
import { Queue } from "../queue/Queue";
import { ReportBox } from "../report/ReportBox";
import { Boundary } from "../ui/Boundary";
import { Desk } from "./Desk";
import { Header } from "./Header";
import { useNavigation } from "./navigation";
import { Outage } from "./Outage";
import { StatusBar } from "./StatusBar";
import { Tabs } from "./Tabs";
import { useConnection } from "./useConnection";
import { Views } from "./Views";

export function Dashboard() {
  useConnection();
  useQuery(formsQuery); // Fetched now, so that the first card opens whole.
  const pane = useNavigation((navigation) => navigation.pane);
  const wide = useNavigation((navigation) => navigation.wide && !navigation.drafting);
  const exercise = usePicture((store) => store.live.exercise);
  const mayReport = useMay("reporter");
  return (
    <div className="dashboard">
      <Header />
      {exercise && <ExerciseBanner />}
      <main className="panes" data-pane={pane} data-wide={wide}>
        <div className="pane queue-pane">
          {mayReport && <ReportBox />}
          <Boundary name="The queue">
            <Queue />
            <Inbox />
          </Boundary>
        </div>
        <Desk />
        <Tabs />
        <Views />
      </main>
      <Outage />
      <StatusBar />
    </div>
  );
}
