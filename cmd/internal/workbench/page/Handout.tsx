import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Trouble } from "./parts/Card";
import { call } from "./service/call";
import { live } from "./state/live";
import { after, rulesOf, view } from "./state/setup";

const onlyChanges = signal(false);
const withChances = signal(false);

const handout = live({
  question() {
    if (view.value !== "handout") return undefined;
    const subject = withChances.value ? after.value : rulesOf(after.value);
    return subject && { ...subject, html: true, onlyChanges: onlyChanges.value };
  },
  async answer(params, { signal }) {
    // The page's policy forbids a style element, so the handout's own is handed to its frame by script.
    const { text } = await call("handout", params, "after", signal); // its chances may have to wait for best play
    const style = /<style>([^]*?)<\/style>/;
    return { html: text.replace(style, ""), css: style.exec(text)?.[1] ?? "" };
  },
});

function styleSheet(css: string, owner: typeof globalThis = window) {
  const sheet = new owner.CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

const onlyTheCopy = `
  .print-copy { display: none }
  @media print {
    :root, :root body { display: block; height: auto; background: #fff; color-scheme: light }
    body > :not(.print-copy) { display: none !important }
    .print-copy { display: block }
  }`;

/**
 * A frame prints as one clipped page, so the browser's own Print is given a copy of the handout in place of the workbench.
 * The copy is in a shadow root, where its styles and the page's cannot meet. It returns the function that takes it away.
 */
function printInstead(html: string, css: string) {
  const copy = Object.assign(document.createElement("div"), { className: "print-copy" });
  const shadow = copy.attachShadow({ mode: "open" });
  const own = styleSheet(css);
  shadow.adoptedStyleSheets = [own];
  shadow.append(new DOMParser().parseFromString(html, "text/html").body);
  const margins = [...own.cssRules].filter((rule) => rule instanceof CSSPageRule).map((rule) => rule.cssText);
  const page = styleSheet(margins.join("") + onlyTheCopy);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, page];
  document.body.append(copy);
  return () => {
    copy.remove();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== page);
  };
}

export function Handout() {
  const frame = useRef<HTMLIFrameElement>(null);
  const { value, error, stale } = handout.value;
  function applyStyle() {
    const inner = frame.current?.contentDocument?.defaultView;
    if (inner && value) inner.document.adoptedStyleSheets = [styleSheet(value.css, inner)];
  }
  useEffect(() => (value && !error ? printInstead(value.html, value.css) : undefined), [value, error]);
  return (
    <main class="handout">
      <div class="row">
        <p class="hint">The rules as your players will read them.</p>
        <label class="check">
          <input type="checkbox" checked={onlyChanges.value} onChange={(event) => (onlyChanges.value = event.currentTarget.checked)} />
          Only what the house rule changes
        </label>
        <label class="check">
          <input type="checkbox" checked={withChances.value} onChange={(event) => (withChances.value = event.currentTarget.checked)} />
          Each fighter's chances
        </label>
        <button class="primary" disabled={stale} onClick={() => frame.current?.contentWindow?.print()}>
          Print
        </button>
      </div>
      <Trouble text={error} />
      {value && !error && <iframe ref={frame} title="Handout" sandbox="allow-same-origin allow-modals" srcdoc={value.html} onLoad={applyStyle} />}
    </main>
  );
}
