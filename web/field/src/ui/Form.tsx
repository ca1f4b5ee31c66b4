import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit: (form: HTMLFormElement) => void;
  /** Called on Esc. */
  onCancel?: () => void;
}

/** A form that the page sends itself. */
export function Form({ onSubmit, onCancel, ...rest }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(event.currentTarget);
      }}
      onKeyDown={(event) => event.key === "Escape" && onCancel?.()}
      {...rest}
    />
  );
}
