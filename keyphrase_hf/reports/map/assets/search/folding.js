// A text as the search sees it, without what people type in several ways or leave out.

// Scripts with no spaces between words, or whose particles are written on to them.
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const WORD = new RegExp(String.raw`\p{N}+|(?:(?=[\p{L}\p{M}])[${UNSPACED}])+|(?:(?![${UNSPACED}])[\p{L}\p{M}])+`, "gu");
// Accents, the vowel marks of Arabic, Hebrew and Syriac, hamza, tatweel, nuktas, and what cannot be seen.
// The vowel signs of India and Thailand and the voicing marks of kana spell different words, and stay.
const OPTIONAL = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4-\u05c7\u05f3\u05f4\u0610-\u061a\u0621\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a\u093c\u09bc\u0a3c\u0abc\u0b3c\xad\u200d-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f]/g;
const SAME = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ς: "σ",
  ٱ: "ا", ى: "ي", ی: "ي", ک: "ك", ة: "ه", ە: "ه", ہ: "ه", "\u0901": "\u0902",
};
const HAS_SAME = new RegExp(`[${Object.keys(SAME).join("")}]`, "g");
const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau
  upsilon phi chi psi omega`.split(/\s+/);
const DIGIT_ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50]; // Arabic, Persian, Devanagari, Bengali, Thai

function foldLetters(text) {
  const code = (letter) => letter.codePointAt(0);
  return text
    .replace(/[™®]/g, "").replace(/[’‘ʼ´]/g, "'")
    .normalize("NFKD").toLowerCase().replace(OPTIONAL, "").normalize("NFC")
    .replace(HAS_SAME, (letter) => SAME[letter])
    .replace(/(?<!\p{sc=Greek})[α-ω](?!\p{sc=Greek})/gu, (letter) => ` ${GREEK[code(letter) - code("α")]} `)
    .replace(/[ァ-ヶ]/g, (letter) => String.fromCodePoint(code(letter) - 0x60)) // katakana as hiragana
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => DIGIT_ZEROS.map((zero) => code(digit) - zero).find((n) => n >= 0 && n < 10) ?? digit);
}

/** Runs of letters and runs of digits, so that "COVID-19" and "covid19" are both "covid" and "19". */
function foldedWords(text) {
  const isAscii = !/[^\0-\x7f]/.test(text);
  const plain = (isAscii ? text.toLowerCase() : foldLetters(text))
    .replace(/'s\b/g, "s").replace(/\b([a-z])(\+\+|#)/g, (_, letter, sign) => letter + (sign === "#" ? "sharp" : "plusplus"));
  return plain.match(isAscii ? /[a-z]+|\d+/g : WORD) ?? [];
}

/** With a space on both sides of every word. */
const fold = (text) => ` ${foldedWords(text).join(" ")} `;
