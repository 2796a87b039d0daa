/** The problems of the last report, beside the text. Their places follow the text as it is edited. */
function openEditor(area, list, say) {
  let problems = [];
  let known = "";

  /** A report counts code points and both halves of CRLF; a text area counts UTF-16 units and has no CR. */
  function fromReport(text, found) {
    const offsets = [0];
    let last = "";
    for (const character of text) {
      offsets.push(offsets.at(-1) + (last === "\r" && character === "\n" ? 0 : character.length));
      last = character;
    }
    const moved = (spans) => spans.map((span) => span.map((offset) => offsets[offset]));
    return found.map((problem) => ({
      ...problem,
      spans: moved(problem.spans),
      correction: problem.correction && { ...problem.correction, places: moved(problem.correction.places) },
    }));
  }

  function follow() {
    const text = area.value;
    const shorter = Math.min(text.length, known.length);
    let [start, tail] = [0, 0];
    while (start < shorter && text[start] === known[start]) start++;
    while (start + tail < shorter && text.at(-1 - tail) === known.at(-1 - tail)) tail++;
    const [end, growth] = [known.length - tail, text.length - known.length];
    const moved = ([from, to]) => [
      from >= end ? from + growth : Math.min(from, start),
      to <= start ? to : Math.max(to, end) + growth,
    ];
    for (const problem of text === known ? [] : problems) {
      problem.edited ||= problem.spans.some(([from, to]) => from < end && start < to);
      problem.spans = problem.spans.map(moved);
      if (problem.correction) problem.correction.places = problem.correction.places.map(moved);
    }
    known = text;
    draw();
  }

  function select([from, to]) {
    // A text area does not scroll to its selection, so a copy tells how far down that is.
    const copy = Object.assign(area.cloneNode(), { id: "", value: area.value.slice(0, from) });
    Object.assign(copy.style, { height: 0, minHeight: 0 });
    area.after(copy);
    const depth = copy.scrollHeight;
    copy.remove();
    area.focus();
    area.setSelectionRange(from, to);
    area.scrollTop = depth - area.clientHeight / 2;
  }

  function apply({ places, found }) {
    for (const place of places.toSorted((one, other) => other[0] - one[0])) {
      select(place);
      // Only this way can the change be undone like typing.
      document.execCommand("insertText", false, found);
    }
  }

  function item(problem) {
    const made = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
    const button = (className, text, onclick) => Object.assign(made("button", className, text), { type: "button", onclick });
    const { correction } = problem;
    const element = made("li", problem.edited ? "neutral" : problem.verdict, "");
    element.append(
      made("p", "verdict", problem.edited ? say("Edited: check again") : problem.name),
      button("said", problem.text, () => problem.spans.length && select(problem.spans[0])),
      ...problem.notes.map((note) => made("p", "muted", note)),
    );
    const stands = (place) => area.value.slice(...place) === correction.claimed;
    if (correction?.places.every(stands) && !problem.edited) {
      element.append(button("strong", say("Change {claimed} to {found}", correction), () => apply(correction)));
    }
    return element;
  }

  function draw() {
    list.replaceChildren(...problems.map(item));
  }

  function restore(kept) {
    [problems, known] = [kept, area.value];
    draw();
  }

  area.addEventListener("input", follow);
  return { restore, show: (text, found) => restore(fromReport(text, found)), problems: () => problems };
}
