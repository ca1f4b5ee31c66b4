import { useHealth } from "../shell/useHealth";
import { Section } from "../ui/Section";
import { capitalised, words } from "../ui/words";

export function LinksPanel() {
  const links = Object.entries(useHealth()?.links ?? {});
  return (
    <Section title="Links">
      {links.length === 0 && <p className="item muted">Not configured: this node sends nothing to other systems.</p>}
      {links.map(([name, { state, detail }]) => (
        <p key={name} className="item">
          {name.toUpperCase()}: {capitalised(words(state))}. {detail}
        </p>
      ))}
    </Section>
  );
}
