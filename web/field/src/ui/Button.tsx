import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  look?: "plain" | "primary" | "grave" | "quiet";
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  shortcut?: string;
}

export function Button({ look = "plain", icon: Icon, label, shortcut, children, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${look}`}
      aria-label={label}
      title={label}
      aria-keyshortcuts={shortcut}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {shortcut && (
        <span aria-hidden="true" className="shortcut">
          <kbd>{shortcut}</kbd>
        </span>
      )}
    </button>
  );
}
