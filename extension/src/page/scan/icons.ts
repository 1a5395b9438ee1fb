/** Controls that show only a picture, and the best guess at what they are called. */

const MIN_SIZE = 8;
const MAX_SIZE = 48;
const MIN_DRAWING = 100;
const MAX_WORDS = 3;
const MAX_INNER = 4;
/** Words of a class that say how a thing is drawn, not what it is. */
const FILLER = new Set(
  (
    "icon icons ico btn button svg img image fa fas far fab bi mdi glyphicon octicon codicon lucide " +
    "material symbols outlined outline solid regular ui js is has sm md lg xs xl small large mini " +
    "tiny primary secondary default active inline block flex root wrapper item link cell png gif"
  ).split(" "),
);
/** A class such as `px-2`, `hover:underline` or `css-1x2y3z`. */
const UTILITY =
  /[\d:[]|^(?:css|sc|text|bg|items|justify|rounded|border|cursor|font|shrink|[whmp][xytblr]?)(?:-|$)/;
const ACTION = new RegExp(
  `\\b(?:${
    "add archive attach bin bookmark cancel clear close collapse copy cross delete dismiss download " +
    "edit expand fav favorite favourite filter flag gear heart kebab like menu minus more mute next " +
    "pause pen pencil pin play plus prev previous print redo refresh remove reply save search send " +
    "settings share snooze sort star swatch toggle trash undo upload vote zoom"
  })\\b`.replaceAll(" ", "|"),
);

function wordsIn(name: string): string[] {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}]+/u);
  return words.filter((word) => word.length > 1 && !FILLER.has(word));
}

function classWords(element: Element): string[] {
  return [...element.classList].filter((name) => !UTILITY.test(name)).flatMap(wordsIn);
}

function fileWords(url: string | null | undefined): string[] {
  if (!url || /^(data|blob):/.test(url)) return [];
  return wordsIn(
    /#([\w-]+)$/.exec(url)?.[1] ?? /([^/]*?)(?:\.\w+)?(?:\?.*)?$/.exec(url)?.[1] ?? "",
  );
}

function pictureWords(element: Element): string[] {
  const named = ["data-icon", "data-testid", "icon"]
    .map((name) => element.getAttribute(name))
    .find(Boolean);
  if (named) return wordsIn(named);
  if (element.localName === "use") {
    return fileWords(element.getAttribute("href") ?? element.getAttribute("xlink:href"));
  }
  if (element.localName === "img") return fileWords(element.getAttribute("src"));
  const { backgroundImage, maskImage } = getComputedStyle(element);
  return fileWords(/url\("([^"]*)"/.exec(backgroundImage + maskImage)?.[1]);
}

function ownColour(element: Element): string {
  return element instanceof HTMLElement ? element.style.backgroundColor : "";
}

/** From its picture's file, its classes or its colour. */
export function guessName(control: Element): string {
  const inner = [...control.querySelectorAll("svg, use, img, i, span")].slice(0, MAX_INNER);
  const all = [...inner, control];
  for (const source of [pictureWords, classWords]) {
    const options = all.map(source).filter((words) => words.length > 0);
    const words = options.find((some) => ACTION.test(some.join(" "))) ?? options[0];
    if (words)
      return [ownColour(control), ...[...new Set(words)].slice(0, MAX_WORDS)].join(" ").trim();
  }
  return all.map(ownColour).find(Boolean) ?? "";
}

/**
 * Whether an element without text looks like something to click. A script's listeners cannot be
 * seen from here, so it must be of an icon's size, and named for an action or one of several colours.
 */
export function isLooseIcon(element: Element): boolean {
  if (
    !element.hasAttribute("class") &&
    !element.hasAttribute("style") &&
    element.localName !== "img"
  )
    return false;
  const isSwatch = (other: Element | null): boolean =>
    other !== null && !other.firstChild && ownColour(other) !== "";
  const words = element.localName === "img" ? pictureWords(element) : classWords(element);
  const invites =
    ACTION.test(words.join(" ")) ||
    (isSwatch(element) &&
      [element.previousElementSibling, element.nextElementSibling].some(isSwatch));
  return invites && isIconSized(element);
}

/** A picture whose tooltip names an action, such as the cross on a tab. */
export function isTitledIcon(element: Element): boolean {
  const title = element.getAttribute("title");
  if (!title || ACTION.exec(title.toLowerCase())?.index !== 0) return false;
  const isCaption = element.closest("a, button, label, summary, [role=button]") !== null;
  return !isCaption && !element.textContent?.trim() && isIconSized(element);
}

/** A canvas that may hold a chart or a grid, of which a read can give nothing. */
export function isUnnamedDrawing(element: Element): boolean {
  if (element.localName !== "canvas" || element.role) return false;
  const isLayer = element.previousElementSibling?.localName === "canvas";
  return !isLayer && Math.min(element.clientWidth, element.clientHeight) >= MIN_DRAWING;
}

function isIconSized(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) >= MIN_SIZE && Math.max(width, height) <= MAX_SIZE;
}
