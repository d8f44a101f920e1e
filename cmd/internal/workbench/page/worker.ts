// One engine of the static site. It is sent the compiled module, and then one request at a time.
import { ClinchError, load } from "clinch";
import type { Clinch } from "clinch";

let engine: Promise<Clinch>;

onmessage = async ({ data }: MessageEvent) => {
  if (data instanceof WebAssembly.Module) {
    engine = load(data);
    return;
  }
  try {
    postMessage({ result: (await engine).call(data.method, data.params) });
  } catch (error) {
    // Anything but a refusal means that the engine is lost, and null asks for another.
    postMessage(error instanceof ClinchError ? { error: { ...error, message: error.message } } : null);
  }
};
