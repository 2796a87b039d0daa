/** The tab's work, kept in this browser alone. Where storage is refused, the page works without it. */
function openStorage() {
  const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
  const answer = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const opened = (async () => {
    const request = indexedDB.open("longcheck-1");
    request.onupgradeneeded = () => request.result.createObjectStore("work").createIndex("saved", "saved");
    return answer(request);
  })();
  const using = (work) =>
    opened
      .then((database) => work(database.transaction("work", "readwrite").objectStore("work")))
      .catch(() => undefined);
  const keyOf = (name) => `${(sessionStorage.tab ??= crypto.getRandomValues(new Uint32Array(2)).join("-"))} ${name}`;

  using(async (store) => {
    const old = await answer(store.index("saved").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_MS)));
    for (const key of old) store.delete(key);
  });
  return {
    get: (name) => using(async (store) => (await answer(store.get(keyOf(name))))?.value),
    set: (name, value) =>
      using((store) => {
        store.put({ value, saved: Date.now() }, keyOf(name));
        store.transaction.commit(); // at once, since the page may be about to go
      }),
    clear: () => using((store) => answer(store.clear())),
  };
}
