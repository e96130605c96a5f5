import { NEWEST_VERSION } from '../protocol.ts';
import type { Compression } from './compression.ts';
import type { Segments } from './segments.ts';

/** How one connection's frames travel, in both directions. */
export class Format {
  /** Follows each frame until STARTUP settles it. */
  version = NEWEST_VERSION;
  settled = false;
  /** For protocols 3 and 4. */
  compression: Compression | null = null;
  /** For protocol 5, once STARTUP has been answered. */
  segments: Segments | null = null;
}
