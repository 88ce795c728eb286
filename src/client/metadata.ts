export const METADATA_BYTES = 4096;

/** Whether the service would accept it on a new job. */
export const fitsMetadata = (metadata: object): boolean =>
  new TextEncoder().encode(JSON.stringify(metadata)).length <= METADATA_BYTES;
