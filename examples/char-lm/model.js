// An interpolated n-gram model of bytes. This is the file that the author edits.

export const settings = {
  // How many earlier bytes a prediction looks at.
  order: 2,
  // Taken from every count (0 to 1) and given to the next shorter context.
  discount: 0.1,
  // Imaginary counts (above 0) that every context gives to the next shorter one.
  smoothing: 8,
  // Count a byte in a shorter context only when the longer one had not seen it, as Kneser and Ney do.
  exclusion: false,
  // What a byte of held-out text counts for once it has been scored: 0, or 1 and more. A training byte counts 1.
  adaptation: 0,
};

const ROOT = 1;

/** A model that can read `capacityBytes` of text. `train` and `observe` both move it on by one byte. */
export function createModel(capacityBytes, overrides = {}) {
  const { order, discount, smoothing, exclusion, adaptation } = { ...settings, ...overrides };
  const nodes = ROOT + 1 + capacityBytes * (order + 1);
  const trie = createTrie(nodes);
  // A node is a string. As an n-gram it has a count; as a context, the total and the number of its followers.
  const counts = new Float32Array(nodes);
  const totals = new Float32Array(nodes);
  const followers = new Uint16Array(nodes);
  // contexts[n] is the node of the last n bytes, for n up to depth.
  const contexts = new Int32Array(order + 2).fill(ROOT);
  let depth = 0;

  function probability(byte) {
    let estimate = 1 / 256;
    for (let n = 0; n <= depth; n++) {
      const context = contexts[n];
      const kept = Math.max(0, counts[trie.find(context, byte)] - discount);
      const given = smoothing + discount * followers[context];
      estimate = (kept + given * estimate) / (totals[context] + smoothing);
    }
    return estimate;
  }

  function read(byte, weight) {
    let counting = weight > 0;
    for (let n = depth; n >= 0; n--) {
      const context = contexts[n];
      const gram = trie.add(context, byte);
      contexts[n + 1] = gram;
      if (!counting) continue;
      if (counts[gram] === 0) followers[context]++;
      else if (exclusion) counting = false;
      counts[gram] += weight;
      totals[context] += weight;
    }
    depth = Math.min(depth + 1, order);
  }

  return { probability, train: (byte) => read(byte, 1), observe: (byte) => read(byte, adaptation) };
}

/** Numbers strings: a node and a byte give the node of the longer string, or 0. A Map is several times slower. */
function createTrie(nodes) {
  const bits = Math.ceil(Math.log2(nodes + 1));
  const keys = new Int32Array(2 ** bits);
  const children = new Int32Array(2 ** bits);
  let last = ROOT;

  function slotOf(key) {
    let slot = Math.imul(key, 0x9e3779b1) >>> (32 - bits);
    while (keys[slot] !== 0 && keys[slot] !== key) slot = (slot + 1) & (keys.length - 1);
    return slot;
  }

  return {
    find: (node, byte) => children[slotOf((node << 8) | byte)],
    add(node, byte) {
      const key = (node << 8) | byte;
      const slot = slotOf(key);
      if (keys[slot] === 0) {
        keys[slot] = key;
        children[slot] = ++last;
      }
      return children[slot];
    },
  };
}
