const NOTE_MS = 3500;
let noteTimer = 0;

export function element<T extends HTMLElement = HTMLElement>(selector: string): T {
  return document.querySelector<T>(selector)!;
}

/** Shows a line over the scene. A note goes by itself; the others stay until the next call. */
export function say(text: string, kind: "note" | "busy" | "error" = "note"): void {
  clearTimeout(noteTimer);
  Object.assign(element("#message"), { textContent: text, className: kind });
  element("progress").hidden = kind !== "busy";
  element("progress").removeAttribute("value");
  if (text && kind === "note") noteTimer = window.setTimeout(() => say(""), NOTE_MS);
}

/** Fills the bar under a busy message, from 0 to 1. */
export function showProgress(share: number): void {
  element<HTMLProgressElement>("progress").value = share;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Makes a button for each choice, and returns a function that marks one as chosen. */
export function addChoices<Id extends string>(
  selector: string,
  labels: [Id, string][],
  choose: (id: Id) => void,
): (chosen: Id | null) => void {
  const buttons = labels.map(([id, textContent]) =>
    Object.assign(document.createElement("button"), { textContent, value: id, onclick: () => choose(id) }),
  );
  element(selector).append(...buttons);
  return (chosen) => buttons.forEach((button) => (button.ariaPressed = String(button.value === chosen)));
}

/** Pages that are not served securely, as to a phone on the local network, have no `navigator.clipboard`. */
function copyBySelection(text: string): boolean {
  const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  return copied;
}

export async function copyAsync(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelection(text)) return say("The browser did not allow copying.", "error");
  }
  say(confirmation);
}
