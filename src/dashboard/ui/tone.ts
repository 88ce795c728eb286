/** A colour of the palette, applied with `data-tone`. */
export type Tone = 'grey' | 'blue' | 'teal' | 'violet' | 'green' | 'amber' | 'red';
