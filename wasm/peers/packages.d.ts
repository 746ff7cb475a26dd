// The peers are installed apart from the type checker, and are held to known answers instead.
declare module "crystals-kyber";
declare module "mlkem";
declare module "@noble/post-quantum/ml-kem.js";
declare module "@oqs/liboqs-js/kem";
