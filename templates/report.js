"use strict";

/** Add choosing, filtering and stepping to a report, which is whole without them. Returns a function that undoes it. */
function enliven(root) {
  const all = (selector) => [...root.querySelectorAll(selector)];
  const one = (selector) => root.querySelector(selector);
  const listening = new AbortController();
  const on = (target, type, handler) => target?.addEventListener(type, handler, { signal: listening.signal });
  const narrow = matchMedia("(max-width: 60rem)");

  const claims = all(".proof").map((proof) => ({ proof, marks: [], pins: [] }));
  const claimAt = (hash) => claims[/^#claim-(\d+)$/.exec(hash)?.[1] - 1];
  const claimsOf = (mark) => mark.dataset.claims.split(" ").map((number) => claims[number - 1]);
  const marks = all("mark[data-claims]");
  for (const mark of marks) for (const claim of claimsOf(mark)) claim.marks.push(mark);
  for (const pin of all(".pin")) claimAt(pin.hash).pins.push(pin);

  let filter = "";
  let current = null;
  /** The claim that the reader last went to. Stepping goes on from it, even once its evidence is closed. */
  let place = null;
  let printing = false;
  const isShown = (claim) => printing || !filter || claim.proof.dataset.verdict === filter;
  const problems = claims.filter((claim) => "problem" in claim.proof.dataset);
  const stops = () => (filter || !problems.length ? claims.filter(isShown) : problems);

  function paint(mark) {
    const owners = claimsOf(mark).filter(isShown);
    if (owners.includes(current)) mark.className = `${current.proof.dataset.look} current`;
    else if (owners.length) mark.className = owners[0].proof.dataset.look;
    else mark.removeAttribute("class");
  }

  function choose(claim) {
    const changed = [current, claim].filter(Boolean);
    current = claim;
    for (const each of changed) {
      each.marks.forEach(paint);
      for (const element of [each.proof, ...each.pins]) element.classList.toggle("current", each === claim);
    }
    root.classList.toggle("chosen", Boolean(claim));
    one(".panel").scrollTop = 0;
    const list = stops();
    const words = root.dataset;
    const [among, whole] = list === problems ? [words.problemPlace, words.problems] : [words.place, words.claims];
    one("#position").textContent = (list.includes(place) ? among : whole)
      .replace("{place}", list.indexOf(place) + 1)
      .replace("{total}", list.length.toLocaleString("en"));
  }

  /** Scroll only if the claim or its proof is out of sight, so that the reader keeps their place. */
  function reveal(element) {
    for (const part of element.closest(".wide") ? [element.closest("td, th"), element] : []) {
      const [frame, inner] = [part.closest(".wide"), part].map((each) => each.getBoundingClientRect());
      const beyond = Math.max(0, inner.right - frame.right);
      part.closest(".wide").scrollLeft += Math.min(beyond, inner.left - frame.left);
    }
    const box = element.getBoundingClientRect();
    const top = one(".toolbar").offsetHeight + 16;
    const bottom = narrow.matches ? one(".panel").getBoundingClientRect().top : innerHeight * 0.85;
    const readerTop = one(".toolbar").getBoundingClientRect().top;
    const proofCut = !narrow.matches && one(".panel").getBoundingClientRect().bottom > innerHeight;
    if (box.top < top || box.bottom > bottom || (proofCut && readerTop > 0)) {
      const toClaim = box.top - (top + (bottom - top) * 0.35);
      scrollBy(0, readerTop > 0 ? Math.max(toClaim, readerTop) : toClaim);
    }
  }

  function goTo(claim, element = claim.pins[0]) {
    if (!isShown(claim)) setFilter("");
    place = claim;
    choose(claim);
    reveal(element);
    history.replaceState(history.state, "", `#${claim.proof.id}`);
  }

  /** Leave the fix list in the history, so that Back returns to this item. */
  function leaveList(item) {
    history.replaceState(history.state, "", `#${item.id}`);
    history.pushState(history.state, "");
  }

  function goToList(item) {
    if (narrow.matches) choose(null);
    item.closest("details")?.setAttribute("open", "");
    item.scrollIntoView({ block: "center" });
    item.querySelector(".said a").focus({ preventScroll: true });
    history.replaceState(history.state, "", `#${item.id}`);
  }

  function step(direction) {
    const list = direction > 0 ? stops() : stops().toReversed();
    const here = claims.indexOf(place);
    const isBeyond = (claim) => (claims.indexOf(claim) - here) * direction > 0;
    goTo((place && list.find(isBeyond)) || list[0]);
  }

  function paintAll() {
    for (const claim of claims) for (const pin of claim.pins) pin.hidden = !isShown(claim);
    marks.forEach(paint);
  }

  /** Paper has no filter buttons, so it shows every verdict. */
  function setPrinting(value) {
    printing = value;
    paintAll();
    if (printing) all(".rest").forEach((folded) => (folded.open = true));
  }

  function setFilter(verdict) {
    filter = verdict;
    for (const button of all("[data-filter]")) button.setAttribute("aria-pressed", button.dataset.filter === verdict);
    paintAll();
    if (current && !isShown(current)) goTo(stops()[0]);
    else choose(current);
  }

  function close() {
    const pin = current?.pins[0];
    choose(null);
    pin?.focus({ preventScroll: true });
  }

  function onClick(event) {
    const link = event.target.closest("a");
    const mark = event.target.closest("mark[data-claims][class]");
    const button = event.target.closest("[data-filter]");
    const linked = link && claimAt(link.getAttribute("href"));
    if (linked) {
      event.preventDefault();
      if (link.closest(".fix")) leaveList(link.closest(".fix"));
      goTo(linked, link.matches(".pin") ? link : undefined);
      linked.proof.focus({ preventScroll: true });
    } else if (link?.id === "to-fixes") {
      event.preventDefault();
      goToList(one(`#fix-${claims.indexOf(place) + 1}`) ?? one(".fix"));
    } else if (mark && !link && getSelection().isCollapsed) {
      // Words that several claims share lead to each of them in turn.
      const owners = claimsOf(mark).filter(isShown);
      goTo(owners[(owners.indexOf(current) + 1) % owners.length], mark);
    } else if (button) {
      setFilter(button.dataset.filter);
    }
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea")) return;
    const direction = { j: 1, k: -1 }[event.key.toLowerCase()];
    if (direction) {
      step(direction);
      current.pins[0].focus({ preventScroll: true });
    } else if (event.key === "Escape") {
      close();
    }
  }

  async function copyFixes() {
    const [button, markdown] = [one("#copy"), one("#markdown")];
    button.dataset.label ??= button.textContent;
    try {
      await navigator.clipboard.writeText(markdown.value);
      button.textContent = one("#copied").textContent = root.dataset.copied;
      setTimeout(() => (button.textContent = button.dataset.label), 2000);
    } catch {
      // The clipboard is closed to pages served over plain HTTP, and in some viewers.
      markdown.hidden = false;
      markdown.select();
    }
  }

  function followHash() {
    const claim = claimAt(location.hash);
    const item = /^#fix-\d+$/.test(location.hash) && one(location.hash);
    if (claim) goTo(claim);
    else if (item) goToList(item);
    return claim;
  }

  if (claims.length) {
    root.classList.add("live");
    for (const control of all("#copy, .filters, .stepper, #close, .hint")) control.hidden = false;
    on(root, "click", onClick);
    on(document, "keydown", onKey);
    on(one("#copy"), "click", copyFixes);
    on(one("#previous"), "click", () => step(-1));
    on(one("#next"), "click", () => step(1));
    on(one("#close"), "click", close);
    on(window, "hashchange", followHash);
    on(window, "beforeprint", () => setPrinting(true));
    on(window, "afterprint", () => setPrinting(false));
    const worst = problems.find((claim) => claim.proof.dataset.verdict === "refuted") ?? stops()[0];
    if (!followHash()) choose(narrow.matches ? null : worst);
  }
  return () => listening.abort();
}

if (document.getElementById("report")) enliven(document.getElementById("report"));
