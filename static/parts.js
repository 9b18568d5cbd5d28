// A seat's parts. They are one hidden input of the seat, so drafts and the outbox hold them like any other.
const seatParts = (() => {
  const { input } = logForm;
  const NUMBER = "(?:\\d+(?:\\.\\d*)?|\\.\\d+)";
  const SUM = new RegExp(`^[-+ ]*${NUMBER}(?: *[-+][-+ ]*${NUMBER})*[+ ]*$`);
  const THOUSANDS = /(^|[^\d.,])[1-9]\d{0,2},\d{3}(?!\d)/;
  const { format: written } = new Intl.NumberFormat("en", { useGrouping: false, maximumFractionDigits: 9 });
  const key = (label) => label.toLowerCase();
  const sum = (numbers) => Number(numbers.reduce((total, number) => total + number, 0).toFixed(9));

  // As `parse_score` reads it on the server. What is no score stays text, for the server to refuse as well.
  function read(text) {
    const plain = text.replace(/,/g, ".").replace(/[−–]/g, "-").trim();
    if (!SUM.test(plain) || THOUSANDS.test(text)) return text;
    const terms = [...plain.matchAll(new RegExp(`([-+ ]*)(${NUMBER})`, "g"))];
    return sum(terms.map(([, signs, number]) => number * (-1) ** (signs.split("-").length - 1)));
  }

  // Pairs of a label and its points.
  function partsOf(seat) {
    try {
      return Object.entries(JSON.parse(input(seat, "parts").value));
    } catch {
      return [];
    }
  }

  const pointsOf = (seat) => new Map(partsOf(seat).map(([label, points]) => [key(label), points]));
  const isScored = (seat) => partsOf(seat).length > 0;
  // A sum that is half typed, such as 12-, counts as far as it goes.
  const numberOf = (points) => (typeof points === "string" ? Number(read(points.replace(/[-+ ]+$/, ""))) || 0 : points);
  const totalOf = (seat) => sum(partsOf(seat).map(([, points]) => numberOf(points)));
  const scoreOf = (seat) => input(seat, "score").value.trim();
  const misses = (seat) => isScored(seat) && scoreOf(seat) && read(scoreOf(seat)) !== totalOf(seat);
  const showTotal = (seat) => (input(seat, "score").value = isScored(seat) ? written(totalOf(seat)) : "");

  // The score follows them, unless it was typed by hand.
  function setParts(seat, parts) {
    const follows = !scoreOf(seat) || (isScored(seat) && !misses(seat));
    input(seat, "parts").value = parts.length ? JSON.stringify(Object.fromEntries(parts)) : "";
    if (follows) showTotal(seat);
  }

  logForm.part("seats").addEventListener("focusout", ({ target }) => {
    const seat = target.closest(".seat");
    if (!target.matches(".by-score") || scoreOf(seat) || !isScored(seat)) return;
    showTotal(seat);
    logForm.changed();
  });

  return { key, read, written, partsOf, pointsOf, isScored, totalOf, misses, setParts };
})();
