# The nearest centroid, or -1 beyond 1.5 times that class's root-mean-square radius.
# Reads a trial's train file, then its test file; prints "label,novelty" for each test row.

NR == FNR {
    if ($1 < 0) next
    rows[$1]++
    for (j = 2; j <= NF; j++) {
        total[$1, j - 1] += $j
        squares[$1] += $j ^ 2
    }
    next
}

{
    least = -1
    for (class in rows) {
        distance = 0
        spread = squares[class] / rows[class]
        for (j = 1; j <= NF; j++) {
            centre = total[class, j] / rows[class]
            distance += ($j - centre) ^ 2
            spread -= centre ^ 2
        }
        if (least < 0 || distance < least) {
            least = distance
            nearest = class
            novelty = distance / (spread + 1e-9)
        }
    }
    print (novelty > 1.5 ^ 2 ? -1 : nearest) "," novelty
}
