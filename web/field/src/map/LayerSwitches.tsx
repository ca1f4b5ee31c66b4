import { Boxes, Radio } from "lucide-react";
import { isInUse, LINK_NAMES, useLinks } from "../links/useLinks";
import { usePreferences } from "../shell/preferences";
import { Button } from "../ui/Button";

const ICONS = { tak: Radio, aip: Boxes };

export function LayerSwitches() {
  const links = useLinks().data?.filter(isInUse);
  const hidden = usePreferences((preferences) => preferences.hiddenLayers);
  return links?.map(({ name }) => {
    const shown = !hidden.includes(name);
    const hiddenLayers = shown ? [...hidden, name] : hidden.filter((other) => other !== name);
    return (
      <Button
        key={name}
        icon={ICONS[name]}
        label={`${LINK_NAMES[name]} layer`}
        aria-pressed={shown}
        onClick={() => usePreferences.setState({ hiddenLayers })}
      />
    );
  });
}
