/** Injected before a tab is closed. It yields yes or no, and nothing of the page. */

export default function hasUnsavedWork(): boolean {
  // Frameworks copy a field's value into its default, but typing also fills the undo stack.
  const typed = document.queryCommandEnabled("undo");
  const touched = typed || navigator.userActivation.hasBeenActive;
  if (document.designMode === "on" && typed) return true;

  for (const element of elementsOf(document)) {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      if (isEditedField(element, typed)) return true;
    } else if (element instanceof HTMLSelectElement) {
      if (isEditedSelect(element)) return true;
    } else if (element.isContentEditable && element.hasAttribute("contenteditable")) {
      // An editor keeps no record of its first content, so any use of the page counts.
      if (touched && (element.textContent?.trim() || element.querySelector("img"))) return true;
    }
  }
  return false;
}

function* elementsOf(root: Document | ShadowRoot): Generator<HTMLElement> {
  for (const element of root.querySelectorAll("*")) {
    if (!(element instanceof HTMLElement)) continue;
    yield element;
    const shadow = chrome.dom.openOrClosedShadowRoot(element);
    if (shadow) yield* elementsOf(shadow);
  }
}

function isEditedField(field: HTMLInputElement | HTMLTextAreaElement, typed: boolean): boolean {
  const holdsNoWork = /^(hidden|submit|button|reset|image|search)$/.test(field.type);
  if (field.readOnly || field.disabled || holdsNoWork) {
    return false;
  }
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) {
    return field.checked !== field.defaultChecked || field.matches(":user-valid");
  }
  if (field.value !== defaultOf(field)) return true;
  return field.value !== "" && (typed || field.matches(":user-valid"));
}

/** An untouched slider or colour has a value although its default is empty. */
function defaultOf(field: HTMLInputElement | HTMLTextAreaElement): string {
  if (field instanceof HTMLTextAreaElement) return field.defaultValue.replace(/\r\n?/g, "\n");
  const fresh = document.createElement("input");
  for (const name of ["min", "max", "step", "multiple", "value", "type"]) {
    const value = field.getAttribute(name);
    if (value !== null) fresh.setAttribute(name, value);
  }
  return fresh.value;
}

function isEditedSelect(select: HTMLSelectElement): boolean {
  const options = [...select.options];
  if (select.multiple || select.size > 1) {
    return options.some((option) => option.selected !== option.defaultSelected);
  }
  const preset = options.findLast((o) => o.defaultSelected) ?? options.find((o) => !o.disabled);
  return !select.disabled && preset !== undefined && !preset.selected;
}
