/** Text output with each wrapped note on one line again, so that a test need not know where its lines end. */
export const unwrap = (text) => text.replace(/\n {17,}(?=\S)/g, " ");
