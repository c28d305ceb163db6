import type { JSX } from "preact";

interface Props {
  label: string;
  example: string;
  action: string;
  longest: number;
  ask(text: string): void;
}

/** One line for the reader to type, and a button. */
export function Ask({ label, example, action, longest, ask }: Props): JSX.Element {
  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    ask(String(new FormData(event.currentTarget).get("text")).trim());
  }
  return (
    <form class="row field" onSubmit={submit}>
      <label class="stack grow">
        {label}
        <input type="text" name="text" placeholder={example} maxLength={longest} autoComplete="off" />
      </label>
      <button type="submit" class="primary">
        {action}
      </button>
    </form>
  );
}
