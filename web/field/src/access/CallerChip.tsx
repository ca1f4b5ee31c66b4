import { useMutation } from "@tanstack/react-query";
import { LogOut, UserRound } from "lucide-react";
import { api, reply } from "../api/client";
import { Chip } from "../shell/Chip";
import { capitalised } from "../ui/words";
import { useCaller } from "./session";

export function CallerChip() {
  const caller = useCaller();
  // The reload takes the picture out of the page's memory too.
  const signOut = useMutation({ mutationFn: () => reply(api.DELETE("/session")), onSuccess: () => location.reload() });
  if (!caller?.named) return null;
  return (
    <>
      <Chip icon={UserRound} name={capitalised(caller.role)}>
        {caller.name}
      </Chip>
      <Chip
        icon={LogOut}
        name="Sign out"
        tone={signOut.error ? "danger" : "plain"}
        title={signOut.error?.message}
        onClick={() => signOut.mutate()}
      >
        {signOut.error && "failed"}
      </Chip>
    </>
  );
}
