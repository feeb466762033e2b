/** An alignment that scores within this of the best is as good as it. */
const MARGIN = 0.04;

/**
 * Pairs rows with columns in order, one to one, for the greatest total score.
 * @param scores 0 where a row and a column may not be paired
 * @returns every pair that is part of a best alignment, so a tie shows as a row or column used twice
 */
export function bestPairs(
  scores: readonly (readonly number[])[],
): { row: number; column: number; score: number }[] {
  const before = totals(scores);
  const after = totals(scores.map((row) => row.toReversed()).reverse());
  const [rows, columns] = [scores.length, scores[0]?.length ?? 0];
  const least = before(rows, columns) - MARGIN;
  return scores.flatMap((cells, row) =>
    cells.flatMap((score, column) =>
      score > 0 &&
      before(row, column) + score + after(rows - row - 1, columns - column - 1) >= least
        ? { row, column, score }
        : [],
    ),
  );
}

/** The best total for the first so many rows and columns. */
function totals(scores: readonly (readonly number[])[]): (rows: number, columns: number) => number {
  const width = (scores[0]?.length ?? 0) + 1;
  const table = new Float64Array((scores.length + 1) * width);
  const at = (rows: number, columns: number) => table[rows * width + columns] ?? 0;
  scores.forEach((cells, i) =>
    cells.forEach((score, j) => {
      table[(i + 1) * width + j + 1] = Math.max(at(i, j) + score, at(i, j + 1), at(i + 1, j));
    }),
  );
  return at;
}
