/** Go's own glue, which is copied from the toolchain as the module is packed. */
export function runtimeIn(scope: object): {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};
