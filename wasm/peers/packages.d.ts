// The peers are installed apart from the type checker, and are held to known answers instead.
declare module "crystals-kyber";
declare module "mlkem" {
  const exports: Record<string, any>;
  export = exports;
}
declare module "@noble/post-quantum/ml-kem.js" {
  const exports: Record<string, any>;
  export = exports;
}
declare module "@oqs/liboqs-js/kem" {
  const exports: Record<string, any>;
  export = exports;
}
