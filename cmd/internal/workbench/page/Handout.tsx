import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Trouble } from "./parts/Card";
import { call } from "./service/call";
import { live } from "./state/live";
import { after, rulesOf, view } from "./state/setup";

const onlyChanges = signal(false);

const handout = live({
  question() {
    const rules = view.value === "handout" ? rulesOf(after.value) : undefined;
    return rules && { ...rules, html: true, onlyChanges: onlyChanges.value };
  },
  async answer(params, { signal }) {
    // The page's policy forbids a style element, so the handout's own is handed to its frame by script.
    const { text } = await call("handout", params, "brief", signal);
    const style = /<style>([^]*?)<\/style>/;
    return { html: text.replace(style, ""), css: style.exec(text)?.[1] ?? "" };
  },
});

export function Handout() {
  const frame = useRef<HTMLIFrameElement>(null);
  const { value, error, stale } = handout.value;
  function applyStyle() {
    const inner = frame.current?.contentDocument?.defaultView;
    if (!inner || !value) return;
    const sheet = new inner.CSSStyleSheet();
    sheet.replaceSync(value.css);
    inner.document.adoptedStyleSheets = [sheet];
  }
  return (
    <main class="handout">
      <div class="row">
        <p class="hint">The rules as your players will read them.</p>
        <label class="check">
          <input type="checkbox" checked={onlyChanges.value} onChange={(event) => (onlyChanges.value = event.currentTarget.checked)} />
          Only what the house rule changes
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
