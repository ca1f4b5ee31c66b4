import { Activity, useEffect } from "react";
import { MessageCard } from "../inbox/MessageCard";
import { usePicture } from "../picture/store";
import { BlankForm } from "../records/BlankForm";
import { RecordCard } from "../records/RecordCard";
import { PreviewCard } from "../report/Preview";
import { Boundary } from "../ui/Boundary";
import { useNarrow } from "../ui/useNarrow";
import { type Subject, useNavigation } from "./navigation";
import { Welcome } from "./Welcome";

/** The one thing being worked on. Only a person changes what that is. */
export function Desk() {
  const subject = useNavigation((navigation) => navigation.subject);
  const narrow = useNarrow();
  const drafting = useNavigation((navigation) => navigation.drafting) && !narrow;
  // A card that is out of sight must not answer to the keys that decide.
  const inSight = useNavigation(({ pane, wide }) => (narrow ? pane === "desk" : !wide));
  const loaded = usePicture((store) => store.loaded);
  useEffect(() => {
    const [first] = loaded ? usePicture.getState().live.pending : [];
    if (first)
      useNavigation.setState(({ subject }) => ({ subject: subject ?? { type: "record", uuid: first.event_uuid } }));
  }, [loaded]);

  return (
    <div className="pane desk-pane">
      {drafting && <PreviewCard />}
      <Activity mode={inSight && !drafting ? "visible" : "hidden"}>
        <Boundary name="This card" key={JSON.stringify(subject)}>
          {subject ? <SubjectCard subject={subject} /> : loaded && <Welcome />}
        </Boundary>
      </Activity>
    </div>
  );
}

function SubjectCard({ subject }: { subject: Subject }) {
  switch (subject.type) {
    case "record":
      return <RecordCard uuid={subject.uuid} />;
    case "message":
      return <MessageCard uuid={subject.uuid} />;
    case "blank":
      return <BlankForm kind={subject.kind} />;
  }
}
