import { useMutation } from "@tanstack/react-query";
import { LogIn } from "lucide-react";
import { useState } from "react";
import { api, Refused, reply } from "../api/client";
import { queries } from "../api/queries";
import { useOutbox } from "../report/outbox";
import { Brand } from "../shell/Brand";
import { useHealth } from "../shell/useHealth";
import { Button } from "../ui/Button";
import { Form } from "../ui/Form";
import { Labelled } from "../ui/Labelled";
import { Failure, Notice } from "../ui/Notice";
import { counted } from "../ui/words";
import { sessionQuery } from "./session";
import "./access.css";

async function exchange(token: string) {
  // A pasted token often brings spaces or quotes along, and a header cannot hold every character.
  const headers = { Authorization: `Bearer ${token.replace(/\W/g, "")}` };
  return reply(api.POST("/session", { headers })).catch((error) => {
    throw error instanceof Refused && error.status === 401 ? new Error("That token is wrong, or revoked.") : error;
  });
}

export function SignIn() {
  const [token, setToken] = useState("");
  const health = useHealth();
  const unsent = useOutbox((outbox) => outbox.unsent.length);
  const signIn = useMutation({
    mutationFn: exchange,
    onSuccess: (caller) => queries.setQueryData(sessionQuery.queryKey, caller),
  });
  return (
    <main className="sign-in">
      <Form className="stack" aria-label="Sign in" onSubmit={() => signIn.mutate(token)}>
        <Brand />
        <h2>Sign in{health && ` to ${health.node}`}</h2>
        <Labelled label="Your token">
          <input
            type="password"
            autoComplete="current-password"
            required
            ref={(input) => input?.focus()}
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </Labelled>
        <Button look="primary" type="submit" icon={LogIn} disabled={signIn.isPending}>
          Sign in
        </Button>
        <Failure error={signIn.error} />
        {unsent > 0 && <Notice tone="warn">{counted(unsent, "report")} will be sent once you have signed in.</Notice>}
        {!isSecureContext && (
          <Notice tone="warn">This connection is not encrypted, so others on the network can read your token.</Notice>
        )}
        <p className="small muted">
          Whoever runs this node makes a token with <code>beacon operator add NAME</code>.
        </p>
      </Form>
    </main>
  );
}
