import type { RuletestResult } from "clinch";
import { marked } from "../editor/assist";
import { goToLine } from "../editor/Editor";
import { Trouble } from "../parts/Card";
import { Lines } from "../parts/Lines";
import { count } from "../parts/words";
import { call } from "../service/call";
import { live } from "../state/live";
import { shownPath } from "../state/saving";
import { after, rulesOf, rulesPath, view } from "../state/setup";

const tests = live({
  subject: () => rulesPath.value,
  question: () => (view.value === "rules" ? rulesOf(after.value) : undefined),
  async answer(params, { signal, pause }) {
    await pause(300);
    return call("test", params, "tests", signal);
  },
});

function TestRow({ title, place, failure }: RuletestResult) {
  const [, file, line] = /^(.*?):(\d+)/.exec(failure?.place ?? place) ?? [];
  return (
    <li class={failure ? "failed" : "passed"}>
      <button disabled={file !== shownPath.value} onClick={() => goToLine(Number(line))}>
        {failure ? `${file === shownPath.value ? "Line" : `${file}, line`} ${line}: ${title}` : title}
      </button>
      {failure && (
        <div class="failure">
          <code>{failure.source}</code>
          <p>{[failure.message, ...(failure.values ?? []), ...(failure.hint ? [failure.hint] : [])].join("; ")}</p>
          <Lines lines={failure.account ?? []} />
        </div>
      )}
    </li>
  );
}

/** Under the editor: the file's mistakes or, when it has none, how its tests went. */
export function Checks() {
  const marks = marked.value.value?.marks ?? [];
  const mistakes = marks.filter((mark) => !mark.warning).length;
  const report = mistakes === 0 && shownPath.value === rulesPath.value && !tests.value.error ? tests.value.value : undefined;
  const mostPassesListed = 2;
  const listed = report?.tests.filter((test) => test.failure || report.tests.length <= mostPassesListed) ?? [];
  const total = count(report?.tests.length ?? 0, "test");
  if (marked.value.error) return <Trouble text={marked.value.error} />;
  if (!marked.value.value) return <footer class="checks" />;
  return (
    <footer class="checks">
      <p role="status">
        <span class={mistakes ? "failed" : "passed"}>{mistakes ? count(mistakes, "mistake") : "No mistakes"}</span>
        {report?.tests.length === 0 && <span class="hint">No tests yet</span>}
        {!!report?.tests.length && <span class={report.failed ? "failed" : "passed"}>{`${report.failed ? report.failed : report.passed} of ${total} ${report.failed ? "failed" : "passed"}`}</span>}
      </p>
      <ul>
        {marks.map((mark) => (
          <li class={mark.warning ? "warned" : "failed"}>
            <button onClick={() => goToLine(mark.line)}>
              Line {mark.line}: {mark.message}
              {mark.hint && <span class="hint">{mark.hint}</span>}
            </button>
          </li>
        ))}
        {listed.map((test) => (
          <TestRow {...test} />
        ))}
      </ul>
    </footer>
  );
}
