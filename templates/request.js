/** Asking the server for a check. */
const requests = {
  PATIENCE_MS: 10_000,

  /** The file as it is now, so that a later change to it cannot spoil a check. */
  upload: (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, data: reader.result.split(";base64,")[1] ?? "" });
      reader.onerror = reject;
      reader.readAsDataURL(file);
    }),

  async *events(body, token, signal) {
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch("api/check/stream?html=true", { method: "POST", headers, body, signal });
    if (!response.ok) {
      const refusal = await response.json().catch(() => null);
      yield { event: "error", error: refusal?.error ?? { message: `HTTP ${response.status}` } };
      return;
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  },

  /** A check can be silent for long, so the server is asked on the side whether it still answers. */
  async watch(signal, tell) {
    const pause = () => new Promise((resolve) => setTimeout(resolve, requests.PATIENCE_MS));
    for (await pause(); !signal.aborted; await pause()) {
      const reply = await Promise.race([fetch("api/health").catch(() => null), pause()]);
      if (!signal.aborted) tell(Boolean(reply));
    }
  },
};
