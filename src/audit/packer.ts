import { deflateRawSync, inflateRawSync, type ZlibOptions } from 'node:zlib'
import type { KubeObject } from '../kube/object.js'

/** Keeps objects of one kind in a fraction of the space of their JSON, by compressing each against a sample. */
export class Packer {
  private readonly options: ZlibOptions

  constructor(sample: string) {
    // Setting zlib up is most of the work for so short a text, and less with small tables and buffers.
    this.options = { dictionary: Buffer.from(sample), level: 3, memLevel: 4, chunkSize: 2048 }
  }

  /** As a string, which V8 stores with less overhead than a buffer. */
  pack(json: string): string {
    return deflateRawSync(json, this.options).toString('latin1')
  }

  unpack(packed: string): KubeObject {
    return JSON.parse(inflateRawSync(Buffer.from(packed, 'latin1'), this.options).toString()) as KubeObject
  }
}
