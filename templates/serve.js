/** The page to paste into: the form with its editor, the progress of a check, and the report. */
(async () => {
  const byId = (id) => document.getElementById(id);
  const form = byId("order");
  const FIELDS = ["text", "context", "question"];
  const storage = openStorage();
  const chinese = JSON.parse(form.dataset.chinese);
  const sayings = [...document.querySelectorAll("[data-say]")].map((element) => [element, "textContent"]);
  sayings.push([byId("text"), "placeholder"], [byId("context"), "placeholder"]);
  for (const saying of sayings) saying.push(saying[0][saying[1]]);
  const say = (message, values = {}) =>
    ((document.documentElement.lang === "zh" && chinese[message]) || message).replace(/{(\w+)}/g, (_, name) => values[name]);
  const editor = openEditor(byId("text"), byId("problems"), say);

  /** `typed` is the text that the chosen file pushed aside, and `isRead` whether the area holds the file's. */
  let files = { text: null, sources: [], typed: "", isRead: false };
  let result = null;
  let running = null;
  let putAway = () => {};

  class Refusal extends Error {
    constructor(message, field) {
      super(message);
      this.field = field;
    }
  }

  function keepDraft() {
    const typed = Object.fromEntries(FIELDS.map((id) => [id, byId(id).value]));
    storage.set("draft", { ...typed, problems: editor.problems() });
  }

  function speak() {
    const sample = byId("text").value.slice(0, 1000).trim();
    const count = (pattern) => sample.match(pattern)?.length ?? 0;
    const isWritten = count(/\p{sc=Han}/gu) > count(/[a-z]+/gi) && !count(/[\u3040-\u30ff]/g);
    document.documentElement.lang = (sample ? isWritten : navigator.language.startsWith("zh")) ? "zh" : "en";
    for (const [element, property, english] of sayings) element[property] = say(english);
  }

  function drawForm() {
    speak();
    byId("file-list").replaceChildren(...(files.text ? [fileItem(files.text, "file")] : []));
    byId("context-list").replaceChildren(...files.sources.map((file) => fileItem(file, "context-files")));
    byId("text").hidden = Boolean(files.text) && !files.isRead;
    byId("forward").hidden = byId("editor").hidden = !result;
    byId("no-problems").hidden = !result?.report.claims.length || editor.problems().length > 0;
    byId("paste-form").classList.toggle("editing", Boolean(result));
    byId("own-sources").open ||= files.sources.length > 0 || Boolean(byId("context").value);
    byId("asked").open ||= Boolean(byId("question").value);
  }

  function show(view) {
    putAway();
    form.hidden = view !== "form";
    byId("progress").hidden = view !== "progress";
    byId("paste-form").hidden = view === "report";
    byId("keep").hidden = view !== "report";
    byId("kept").hidden = view !== "form";
    drawForm();
    scrollTo(0, 0);
  }

  function focusText() {
    byId(byId("text").hidden ? "file" : "text").focus();
  }

  function refuse(message, field) {
    byId("error").textContent = message.replace(/^(?:the|cannot|a|it|this|there)\b/, (word) => word[0].toUpperCase() + word.slice(1));
    byId("error").hidden = false;
    field?.closest("details")?.setAttribute("open", "");
    (field ?? byId("error")).focus();
    byId("error").scrollIntoView({ block: "nearest" });
  }

  function setFiles(change) {
    files = { ...files, ...change };
    byId("error").hidden = true;
    storage.set("files", files);
    keepDraft();
    drawForm();
  }

  function fileItem(file, picker) {
    const item = document.createElement("li");
    const remove = Object.assign(document.createElement("button"), { type: "button", textContent: say("Remove") });
    remove.setAttribute("aria-label", say("Remove {name}", file));
    remove.addEventListener("click", () => {
      if (file === files.text) {
        byId("text").value = files.typed;
        editor.restore([]);
      }
      setFiles(file === files.text ? { text: null } : { sources: files.sources.filter((other) => other !== file) });
      byId(picker).focus();
    });
    item.append(file.name, remove);
    return item;
  }

  async function addFiles(chosen, areSources) {
    for (const file of chosen) {
      if (file.size > form.dataset.megabytes * 1e6) return refuse(tooLarge(file.name));
      const read = await requests.upload(file).catch(() => null);
      if (!read) return refuse(say("{name} could not be read.", file));
      if (areSources || file !== chosen[0]) {
        setFiles({ sources: [...files.sources.filter((other) => other.name !== file.name), read] });
      } else {
        editor.restore([]);
        setFiles({ text: read, isRead: false, typed: files.text ? files.typed : byId("text").value });
      }
    }
  }

  const tooLarge = (name) =>
    say("The request is over this server’s limit of {limit} MB. Its largest part is {name}.", {
      name,
      limit: form.dataset.megabytes,
    });

  function requestBody() {
    const [text, source, question] = FIELDS.map((id) => byId(id).value);
    if (!files.text && !text.trim()) throw new Refusal(say("Paste a text or choose a file first."), byId("text"));
    if (/^(?:\s*(?:https?:\/\/|www\.)\S+)+\s*$/.test(source)) {
      throw new Refusal(say("An address is not opened as a source. Paste the page’s text, or add it as a file."), byId("context"));
    }
    if ("needsSource" in form.dataset && !source.trim() && !files.sources.length) {
      throw new Refusal(say("Add a source: paste its text, or add a file."), byId("context"));
    }
    const order = { question, context_files: files.sources, ...(files.text ? { file: files.text } : { text }) };
    if (source.trim()) order.contexts = [{ title: say("Pasted source"), text: source }];
    const earlier = result && { key: result.key, claims: result.report.claims };
    // A browser that is cut off in mid-upload hides the server's answer.
    for (const each of [{ ...order, earlier }, order]) {
      const body = new Blob([JSON.stringify(each)]);
      if (body.size <= form.dataset.megabytes * 1e6) return body;
    }
    const typed = [["the text", order.text ?? ""], ["the source text", source], ["the question", question]];
    const parts = [...typed.map(([name, data]) => ({ name: say(name), data })), ...files.sources, order.file ?? []].flat();
    throw new Refusal(tooLarge(parts.toSorted((one, other) => other.data.length - one.data.length)[0].name));
  }

  function showProgress({ done, total, claims }) {
    byId("state").textContent = say("{done} of {total} claims checked", { done, total });
    Object.assign(document.querySelector("progress"), { max: total || 1, value: done });
    for (const claim of claims) {
      const item = byId(`arrival-${claim.verdict}`).content.firstElementChild.cloneNode(true);
      const [name, isRecalled] = [item.querySelector(".name"), claim.basis === "knowledge"];
      name.textContent = say(name.textContent) + (isRecalled ? say(" by the model’s own knowledge") : "");
      item.classList.toggle("knowledge", isRecalled);
      item.querySelector(".said").textContent = claim.text;
      byId("arrivals").prepend(item);
    }
  }

  function showReport() {
    const { report, html } = result;
    show("report");
    // This page already has the report's styles and script, so it takes only the content.
    const content = html.slice(html.indexOf("<main"), html.lastIndexOf("</main>"));
    const root = new DOMParser().parseFromString(content, "text/html").getElementById("report");
    document.body.append(root);
    Object.assign(root.querySelector("h1"), { tabIndex: -1 }).focus();
    const undo = enliven(root);
    const saved = [["save-html", html, "text/html"], ["save-json", JSON.stringify(report, null, 2), "application/json"]];
    for (const [id, data, type] of saved) {
      URL.revokeObjectURL(byId(id).href);
      byId(id).href = URL.createObjectURL(new Blob([data], { type }));
    }
    putAway = () => {
      undo();
      root.remove();
    };
  }

  /** Each entry of the history names its view, so that Back and reloading return to it. */
  function go(view, change = "pushState") {
    history[change]({ view }, "", location.pathname);
    if (view === "report") showReport();
    else show(view);
  }

  function takeUp(event) {
    result = event;
    storage.set("result", result);
    if (files.text) byId("text").value = result.report.text;
    editor.show(result.report.text, result.problems);
    setFiles({ isRead: true });
    go("report", "replaceState");
  }

  async function run(body, signal) {
    for await (const event of requests.events(body, byId("token")?.value.trim(), signal)) {
      if (event.event === "report") return takeUp(event);
      if (event.event === "error") throw new Refusal(event.error.message, event.error.code === "bad_token" ? byId("token") : null);
      if (event.event === "progress") showProgress(event);
      else byId("state").textContent = event.ahead ? say("Waiting: {ahead} ahead in the queue", event) : say("Finding the claims");
    }
    throw new Refusal(say("The server stopped before the check was done."));
  }

  async function check(change) {
    const own = (running = new AbortController());
    byId("error").hidden = byId("silence").hidden = true;
    try {
      const body = requestBody();
      byId("arrivals").replaceChildren();
      byId("state").textContent = say("Sending the text");
      document.querySelector("progress").removeAttribute("value");
      go("progress", change);
      byId("progress").querySelector("h1").focus();
      requests.watch(own.signal, (answers) => (byId("silence").hidden = answers));
      await run(body, own.signal);
    } catch (error) {
      // Leaving the page cuts the request too, and then the history must still tell of the check.
      if (own.signal.aborted) return;
      go("form", "replaceState");
      refuse(error instanceof Refusal ? error.message : say("The server cannot be reached."), error.field);
    } finally {
      own.abort();
    }
  }

  function followHistory() {
    const view = history.state?.view ?? (location.hash ? "report" : "form");
    running?.abort();
    if (view === "progress") return check("replaceState");
    if (view === "report" && result) return byId("report") ?? showReport();
    show("form");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check("pushState");
  });
  form.addEventListener("input", ({ target }) => {
    if (!FIELDS.includes(target.id) && target.id !== "token") return;
    byId("error").hidden = true;
    // From its first edit on, it is the text that is checked, and no longer its file.
    if (target.id === "text" && files.text) setFiles({ text: null });
    keepDraft();
    speak();
  });
  for (const [id, areSources] of [["file", false], ["context-files", true]]) {
    byId(id).addEventListener("change", async ({ target }) => {
      await addFiles([...target.files], areSources);
      target.value = "";
    });
  }
  document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.addEventListener("drop", (event) => {
    const dropped = [...event.dataTransfer.files];
    if (!dropped.length) return;
    event.preventDefault();
    const hasText = Boolean(files.text || byId("text").value.trim());
    if (!form.hidden) addFiles(dropped, byId("own-sources").contains(event.target) || (hasText && dropped.length > 1));
  });
  byId("stop").addEventListener("click", () => {
    running.abort();
    go("form", "replaceState");
    focusText();
  });
  byId("back").addEventListener("click", () => {
    go("form");
    focusText();
  });
  byId("forward").addEventListener("click", () => go("report"));
  byId("clear").addEventListener("click", async () => {
    if (!confirm(say("Remove your text, sources and report from this browser?"))) return;
    await storage.clear();
    [files, result] = [{ text: null, sources: [], typed: "", isRead: false }, null];
    form.reset();
    editor.restore([]);
    byId("error").hidden = true;
    go("form", "replaceState");
    focusText();
  });
  addEventListener("popstate", followHistory);
  addEventListener("beforeunload", () => running?.abort());
  addEventListener("pageshow", (event) => event.persisted && followHistory());

  const [draft, keptFiles, keptResult] = await Promise.all(["draft", "files", "result"].map(storage.get));
  for (const id of draft ? FIELDS : []) byId(id).value ||= draft[id];
  [files, result] = [keptFiles ?? files, keptResult ?? result];
  editor.restore(draft?.problems ?? []);
  if (!running) followHistory();
})();
