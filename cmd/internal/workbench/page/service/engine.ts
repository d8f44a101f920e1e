import { signal } from "@preact/signals";

/** How the static site's engine is coming along. It is undefined once that is here, and under "clinch serve". */
export const engine = signal<{ bytes: number; failure?: string } | undefined>(undefined);

/** Gives the npm package, with its compiled module. */
export async function loadEngine() {
  let bytes = 0;
  engine.value = { bytes };
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      engine.value = { bytes: (bytes += chunk.length) };
      stream.enqueue(chunk);
    },
  });
  try {
    const [response, clinch] = await Promise.all([fetch("engine/clinch.wasm"), import("clinch")]);
    if (!response.ok) throw new Error(`the host answered ${response.status}`);
    const module = await WebAssembly.compileStreaming(new Response(response.body?.pipeThrough(counting), { headers: { "Content-Type": "application/wasm" } }));
    engine.value = undefined;
    return { ...clinch, module };
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    engine.value = { bytes, failure: `Its engine, engine/clinch.wasm, did not arrive whole (${cause}). Check your connection. Your files and fights are safe in this browser.` };
    return new Promise<never>(() => {}); // nothing can be answered until the page is loaded again
  }
}
