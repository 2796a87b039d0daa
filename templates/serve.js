/** The page to paste into: it sends the form to the streaming API, lists verdicts as they come, then shows the report. */
(() => {
  const byId = (id) => document.getElementById(id);
  const form = byId("order");
  const chosen = { file: [], contexts: [] };
  let running = null;
  let putAway = () => {};

  function show(view) {
    putAway();
    form.hidden = view !== "form";
    byId("progress").hidden = view !== "progress";
    byId("paste-form").hidden = view === "report";
    byId("keep").hidden = view !== "report";
    scrollTo(0, 0);
  }

  function listFiles() {
    for (const [id, files] of [["file-list", chosen.file], ["context-list", chosen.contexts]]) {
      byId(id).replaceChildren(...files.map((file) => fileItem(file, files)));
    }
    byId("text").hidden = chosen.file.length > 0;
  }

  function fileItem(file, files) {
    const item = document.createElement("li");
    const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "Remove" });
    remove.setAttribute("aria-label", `Remove ${file.name}`);
    remove.addEventListener("click", () => {
      files.splice(files.indexOf(file), 1);
      listFiles();
    });
    item.append(file.name, remove);
    return item;
  }

  function addFiles(files, areSources) {
    if (areSources) chosen.contexts.push(...files);
    else if (files.length) chosen.file = [files[0]];
    listFiles();
  }

  function upload(file) {
    return new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, data: reader.result.split(";base64,")[1] ?? "" });
      reader.onerror = () => reject(new Error(`${file.name} could not be read. If it has changed, choose it again.`));
      reader.readAsDataURL(file);
    });
  }

  async function requestBody() {
    const order = { question: byId("question").value, context_files: await Promise.all(chosen.contexts.map(upload)) };
    if (chosen.file.length) order.file = await upload(chosen.file[0]);
    else if (byId("text").value.trim()) order.text = byId("text").value;
    else throw new Error("Paste a text or choose a file first.");
    if (byId("context").value.trim()) order.contexts = [{ title: "Pasted source", text: byId("context").value }];
    const body = new Blob([JSON.stringify(order)]);
    // A browser that is cut off in mid-upload hides the server's answer.
    const limit = form.dataset.megabytes;
    if (body.size > limit * 1e6) throw new Error(`The request is over this server's limit of ${limit} MB.`);
    return body;
  }

  async function* events(body, signal) {
    const headers = { "Content-Type": "application/json" };
    if (byId("token")) headers.Authorization = `Bearer ${byId("token").value.trim()}`;
    const response = await fetch("api/check/stream?html=true", { method: "POST", headers, body, signal });
    if (!response.ok) {
      const refusal = await response.json().catch(() => null);
      throw new Error(refusal?.error?.message ?? `The server answered with status ${response.status}.`);
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  }

  function showProgress({ done, total, claims }) {
    byId("state").textContent = `${done} of ${total} claims checked`;
    Object.assign(document.querySelector("progress"), { max: total || 1, value: done });
    for (const claim of claims) {
      const item = byId(`arrival-${claim.verdict}`).content.firstElementChild.cloneNode(true);
      item.querySelector(".said").textContent = claim.text;
      if (claim.basis === "knowledge") {
        item.classList.add("knowledge");
        item.querySelector(".verdict").append(" by the model’s own knowledge");
      }
      byId("arrivals").prepend(item);
    }
  }

  function showReport({ report, html }) {
    show("report");
    // This page already has the report's styles and script, so it takes only the content.
    const content = html.slice(html.indexOf("<main"), html.lastIndexOf("</main>"));
    const root = new DOMParser().parseFromString(content, "text/html").getElementById("report");
    root.dataset.embedded = "true";
    document.body.append(root);
    const undo = enliven(root);
    const saved = [["save-html", html, "text/html"], ["save-json", JSON.stringify(report, null, 2), "application/json"]];
    for (const [id, data, type] of saved) {
      URL.revokeObjectURL(byId(id).href);
      byId(id).href = URL.createObjectURL(new Blob([data], { type }));
    }
    Object.assign(root.querySelector("h1"), { tabIndex: -1 }).focus();
    putAway = () => {
      undo();
      root.remove();
    };
  }

  async function check() {
    const body = await requestBody();
    running = new AbortController();
    byId("arrivals").replaceChildren();
    byId("state").textContent = "Sending the text";
    document.querySelector("progress").removeAttribute("value");
    show("progress");
    byId("progress").querySelector("h1").focus();
    for await (const event of events(body, running.signal)) {
      if (event.event === "report") return showReport(event);
      if (event.event === "error") throw new Error(event.error.message);
      if (event.event === "progress") showProgress(event);
      else byId("state").textContent = event.ahead ? `Waiting: ${event.ahead} ahead in the queue` : "Finding the claims";
    }
    throw new Error("The server stopped before the check was done.");
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [notice, button] = [byId("error"), form.querySelector(".primary")];
    notice.hidden = button.disabled = true;
    try {
      await check();
    } catch (error) {
      show("form");
      const message = error instanceof TypeError ? "The server cannot be reached." : error.message;
      notice.textContent = message[0].toUpperCase() + message.slice(1);
      notice.hidden = error.name === "AbortError";
      notice.scrollIntoView({ block: "center" });
    }
    button.disabled = false;
  });
  for (const [id, areSources] of [["file", false], ["context-files", true]]) {
    byId(id).addEventListener("change", ({ target }) => {
      addFiles([...target.files], areSources);
      target.value = "";
    });
  }
  form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    addFiles([...event.dataTransfer.files], byId("own-sources").contains(event.target));
  });
  byId("stop").addEventListener("click", () => running.abort());
  byId("back").addEventListener("click", () => {
    show("form");
    byId("text").focus();
  });
})();
