# Recomputes a report from rows.csv, and sets each figure beside the report's.
#
#   Rscript check.R          the conclusions in full, and any figure that differs
#   Rscript check.R --all    every figure, with every coefficient
#
# It needs base R alone, writes nothing, and exits with status 1 on a difference. The script is the same for every
# report: all that is particular to this one is in the CSV files beside it, which README.md describes.
#
#   1. The files    2. Printing    3. The rows    4. Exact tests    5. Comparisons
#   6. Regressions    7. p_report    8. The run
#
# Throughout, the group has a yeses among n people, and the side that it is set against has b among m.


# 1. The files ---------------------------------------------------------------------------------------------------------

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."
show_all <- "--all" %in% commandArgs(trailingOnly = TRUE)

# Every cell is read as text, so that a group named NA or T keeps its name. A blank is "".
read_file <- function(name) {
  cells <- read.csv(file.path(folder, name), header = FALSE, colClasses = "character", na.strings = character(),
                    encoding = "UTF-8", fill = FALSE)
  cells[1, 1] <- sub("^\ufeff", "", cells[1, 1])
  cells[] <- lapply(cells, function(text) {
    marked <- startsWith(text, "'")  # An apostrophe keeps a spreadsheet from running text as a formula.
    replace(text, marked, sub("^'('* *[-=+@\t\r\n])", "\\1", text[marked]))
  })
  setNames(cells[-1, , drop = FALSE], unlist(cells[1, ]))
}
lines_of <- function(table) lapply(seq_len(nrow(table)), function(i) lapply(table, `[`, i))
number <- function(text) suppressWarnings(as.numeric(text))
sum_by <- function(x, key) as.vector(rowsum(as.numeric(x), key))
codes <- function(x) match(x, unique(x))

rows <- read_file("rows.csv")
readings <- read_file("readings.csv")
facts <- read_file("audits.csv")
comparisons <- read_file("comparisons.csv")
tests <- read_file("tests.csv")
models <- read_file("models.csv")

# One audit's rows, and ways to look up its settings and columns. A review has several.
open_audit <- function(name) {
  own <- facts[facts$audit == name, ]
  fact <- function(kind, key = "") own$value[own$kind %in% kind & own$name == key]
  named <- function(kind) own$name[own$kind %in% kind]
  every <- if (name == "") rows else rows[rows[[fact("audit column")]] == name, ]
  is_counted <- every[[fact("counted column")]] == "yes"
  has_people <- if (length(fact("people number"))) number(every[[fact("people number")]]) > 0 else TRUE
  used <- which(is_counted & has_people)
  roles <- own[grepl(" (column|number)$", own$kind), ]
  values <- Map(function(kind, heading) (if (endsWith(kind, "number")) number else identity)(every[[heading]][used]),
                roles$kind, roles$value)
  # The counted rows' values in the column that plays a part, such as "group" or "control". NULL if there is none.
  column <- function(role, key = "") {
    at <- which(roles$kind %in% paste(role, c("column", "number")) & roles$name == key)
    if (length(at)) values[[at]]
  }
  list(name = name, every = every, is_counted = is_counted, fact = fact, named = named, column = column,
       setting = function(key) c(fact("setting", key), "")[1],
       people = if (is.null(column("people"))) rep(1, length(used)) else column("people"),
       against = if (identical(fact("setting", "adverse"), "yes")) -1 else 1)  # -1 where a yes is the bad outcome.
}


# 2. Printing ----------------------------------------------------------------------------------------------------------

agreed <- 0
differed <- 0
skipped <- character()
title <- NULL
is_shown <- FALSE

# A title is printed with the first line under it. Only differences are printed unless it is `shown`.
begin <- function(text, shown) {
  title <<- text
  is_shown <<- shown || show_all
}
print_line <- function(...) {
  if (!is.null(title)) writeLines(c("", encodeString(title), sprintf("  %-64s %14s %14s", "", "report", "R")))
  title <<- NULL
  cat("  ", ..., "\n", sep = "")
}

# Two figures agree if they are within `tolerance` times the larger of their own size and `size`.
check <- function(label, reported, computed, tolerance = 1e-9, size = 1, shown = is_shown, as = as_figure) {
  if (is.na(reported <- number(reported))) return(invisible())  # The report does not give this figure.
  same <- isTRUE(abs(computed - reported) <= tolerance * max(abs(reported), size, na.rm = TRUE))
  if (same) agreed <<- agreed + 1 else differed <<- differed + 1
  if (shown || !same) {
    print_line(format(encodeString(label), width = 64), sprintf(" %14s %14s", as(reported), as(computed)),
               if (same) "  ok" else "  DIFFERS")
  }
}
as_figure <- function(x) format(x, digits = 7, scientific = isTRUE(x != 0 && abs(x) < 1e-4))
check_count <- function(label, reported, computed, ...) check(label, reported, computed, tolerance = 0, ...)

# P-values are compared as logarithms. The exact tests here cannot reach under 1e-250, so all such count as equal.
check_p <- function(label, reported, computed, tolerance = 1e-6, ...) {
  as_log <- function(p) log(pmax(number(p), 1e-250))
  as_p <- function(x) if (isTRUE(x <= log(1e-250))) "< 1e-250" else format(exp(x), digits = 6)
  check(label, as_log(reported), as_log(computed), tolerance, as = as_p, ...)
}

skip <- function(what) {
  skipped <<- c(skipped, what)
  if (is_shown) print_line("Not recomputed: ", what)
}

described <- function(line) {
  splits <- unlist(line[startsWith(names(line), "split: ")])
  strata <- paste(unlist(strata_names(audit_of(line), line$within)), collapse = " and ")
  part <- function(before, text) if (nzchar(text)) paste0(before, text)
  other <- if (nzchar(line$against)) line$against else "a benchmark"
  sides <- if (nzchar(line$group)) paste(line$group, "against", other)
  paste(c(part("", line$audit), sides, part("by ", paste0(line$by, part(" and ", line$and_by))),
          part("in ", paste(splits[nzchar(splits)], collapse = " / ")), part("at stage ", line$stage),
          part("class ", line$outcome_class),
          if (nzchar(line$stratum)) part("only in ", line$stratum) else part("within each ", strata)), collapse = ", ")
}


# 3. The rows ----------------------------------------------------------------------------------------------------------

check_rows <- function(audit) {
  begin(paste0("ROWS", if (nzchar(audit$name)) ": ", audit$name), TRUE)
  why <- audit$every[[audit$fact("why_not column")]]
  check_count("rows read", audit$fact("rows", "read"), sum(why != "a totals row"))
  check_count("rows counted", audit$fact("rows", "analysed"), sum(audit$is_counted))
  for (reason in audit$named("left out")) {
    check_count(paste("left out:", reason), audit$fact("left out", reason), sum(why == reason & !audit$is_counted))
  }
  if (audit$against < 0 && !is.null(audit$column("yes"))) {
    print_line("A yes is the adverse outcome, so an impact ratio is the other side's rate over the group's.")
  }

  # Each value as written must have been read as readings.csv says, in as many rows as it says.
  own <- readings[readings$audit == audit$name, ]
  for (listed in split(own, paste(codes(own$column), codes(own$read_into)))) {
    name <- listed$column[1]
    read_as <- if (nzchar(listed$read_into[1])) audit$every[[listed$read_into[1]]] else ""
    found <- paste(audit$every[[name]], read_as, ifelse(audit$is_counted, "yes", "no"), sep = "\r")
    stated <- paste(listed$written, listed$read_as, listed$counted, sep = "\r")
    kinds <- unique(c(stated, found))
    excess <- sum_by(c(rep(1, length(found)), -number(listed$rows)), match(c(found, stated), kinds))
    check_count(paste("rows unlike readings.csv in", name), 0, sum(pmax(excess, 0)), shown = show_all)
  }

  if (length(rule <- audit$named("score rule"))) {
    score <- audit$column("score")
    line <- number(audit$fact("score rule", rule))
    # The lowest score among the `places` highest people.
    lowest <- function(own, places) {
      own <- own[order(-score[own])]
      score[own[min(which(cumsum(audit$people[own]) >= places), length(own))]]
    }
    everyone <- seq_along(score)
    if (rule == "above_median") {
      middle <- (sum(audit$people) + 1) / 2
      computed <- mean(c(lowest(everyone, floor(middle)), lowest(everyone, ceiling(middle))))
      check("median score", line, computed)
      line <- computed
    }
    if (rule == "top") {
      places <- line
      line <- ave(everyone, strata_of(audit, "splits"), FUN = function(own) lowest(own, places))
    }
    yes <- if (rule == "above_median") score > line else score >= line
    check_count("rows whose yes does not follow from the score", 0, sum(yes != audit$column("yes")))
  }
}

# The columns that make the strata of a line that is `within` "splits", "strata" or "splits and strata".
strata_names <- function(audit, within) {
  splits <- if (grepl("splits", within)) audit$named("split column")
  list(splits = splits, strata = if (grepl("strata", within)) setdiff(audit$named("stratum column"), splits))
}
# Each counted row's stratum.
strata_of <- function(audit, within) {
  names <- strata_names(audit, within)
  labels <- c(lapply(names$splits, audit$column, role = "split"), lapply(names$strata, audit$column, role = "stratum"))
  if (length(labels)) do.call(paste, c(labels, sep = " / ")) else rep("", length(audit$people))
}

# The counted rows of the table that a line is about: each one's group, stratum, people (n) and yeses.
find_table <- function(audit, line) {
  group <- if (nzchar(line$age_threshold)) {
    age <- line$age_threshold
    ifelse(audit$column("age") >= number(age), paste(age, "and over"), paste("under", age))
  } else if (nzchar(line$and_by)) {
    one <- audit$column("group", line$by)
    other <- audit$column("group", line$and_by)
    ifelse(one == "" | other == "", "", paste(one, other, sep = " / "))
  } else if (nzchar(line$by)) {
    audit$column("group", line$by)
  } else {
    "everyone"
  }

  # A summary table's row gives its number of yeses. Any other gives 1 or 0 for all its people.
  is_summary <- nzchar(audit$setting("total")) || nzchar(audit$setting("not_selected_column"))
  yeses <- function(...) audit$column(...) * if (is_summary) 1 else audit$people
  stages <- audit$named("stage number")
  n <- yes <- audit$people
  if (nzchar(line$outcome_class)) {
    yes <- n * (audit$column("class") == line$outcome_class)
  } else if (length(stages)) {
    # A stage is among those who passed the one before. The bottom line is the last stage, among everyone.
    at <- match(line$stage, stages)
    if (isTRUE(at > 1)) n <- yeses("stage", stages[at - 1])
    yes <- yeses("stage", stages[if (is.na(at)) length(stages) else at])
  } else if (!is.null(audit$column("yes"))) {
    yes <- yeses("yes")
  }

  kept <- n > 0 & !is.na(yes) & group != ""
  if (!is.null(audit$column("amount"))) kept <- kept & !is.na(audit$column("amount"))
  for (name in audit$named("split column")) {
    wanted <- line[[paste("split:", name)]]
    if (isTRUE(nzchar(wanted))) kept <- kept & audit$column("split", name) == wanted
  }
  data.frame(row = seq_along(n), group, stratum = strata_of(audit, line$within), n, yes)[which(kept), ]
}

# Lines about one table follow each other, so the last one found is kept.
last <- list()
table_of <- function(audit, line) {
  place <- c("audit", "by", "and_by", "age_threshold", "stage", "outcome_class", "within")
  key <- line[c(place, grep("^split: ", names(line), value = TRUE))]
  if (!identical(key, last$key)) last <<- list(key = key, table = find_table(audit, line))
  last$table
}

# The rows of the two sides. `ours` marks the group's.
pair_of <- function(audit, line, table = table_of(audit, line)) {
  pair <- table[table$group %in% c(line$group, line$against), ]
  pair$ours <- pair$group == line$group
  pair
}


# 4. Exact tests -------------------------------------------------------------------------------------------------------

# The distribution of a sum of independent counts. Each is a list of its lowest value and the chances from there up.
sum_of_counts <- function(counts) {
  if (length(counts) == 1) return(counts[[1]])
  half <- seq_len(length(counts) %/% 2)
  one <- sum_of_counts(counts[half])
  other <- sum_of_counts(counts[-half])
  padding <- numeric(length(other$chance) - 1)
  # The chances are scaled up while they are multiplied, since arithmetic that underflows is very slow.
  chance <- stats::filter(c(padding, one$chance * 1e150, padding), other$chance * 1e150, sides = 1) / 1e300
  count_from(one$lowest + other$lowest, tail(as.vector(chance), length(one$chance) + length(padding)))
}
count_from <- function(lowest, chance) {
  ends <- range(which(chance > 1e-290))
  list(lowest = lowest + ends[1] - 1, chance = chance[ends[1]:ends[2]])
}
hypergeometric <- function(n, m, yeses) {
  values <- max(0, yeses - m):min(n, yeses)
  count_from(values[1], dhyper(values, n, m, yeses))
}

# The chance of all outcomes no likelier than the one observed, given each stratum's margins. With one stratum this is
# fisher.test(). With more it is mantelhaen.test(exact = TRUE), which is too slow for large strata.
exact_p <- function(a, n, b, m) {
  if (length(a) == 1 && n + m <= 1e5) return(fisher.test(matrix(c(a, n - a, b, m - b), 2), conf.int = FALSE)$p.value)
  total <- sum_of_counts(Map(hypergeometric, n, m, a + b))
  observed <- sum(total$chance[seq_along(total$chance) == sum(a) - total$lowest + 1])
  min(1, sum(total$chance[total$chance <= observed * (1 + 1e-7)]))
}

normal_p <- function(z) 2 * pnorm(-abs(z))

# Van Elteren's test; with one stratum, Wilcoxon's. Ranks are doubled and centred, so that ties give whole numbers.
rank_p <- function(amount, ours, stratum, method) {
  strata <- lapply(split(seq_along(amount), codes(stratum)), function(own) {
    list(rank = 2 * rank(amount[own]) - length(own) - 1, ours = ours[own], fewer = min(sum(ours[own]), sum(!ours[own])))
  })
  # Strata with under 3 people on a side are left out if together they have under 3, lest they give away someone's pay.
  fewer <- sapply(strata, `[[`, "fewer")
  strata <- strata[fewer >= if (sum(fewer[fewer < 3]) < 3) 3 else 1]
  statistic <- variance <- outcomes <- 0
  chances <- 1
  for (own in Filter(function(own) any(own$rank != 0), strata)) {
    size <- as.numeric(length(own$rank))
    weight <- 1 / (size + 1)
    statistic <- statistic + weight * sum(own$rank[own$ours])
    variance <- variance + weight^2 * own$fewer * (size - own$fewer) * sum(own$rank^2) / (size * (size - 1))
    if (endsWith(method, "exact")) {
      # ways[i + 1, s + 1] counts the ways to pick i people whose ranks, less the lowest, add up to s.
      steps <- own$rank - min(own$rank)
      ways <- matrix(0, own$fewer + 1, own$fewer * max(steps) + 1)
      ways[1, 1] <- 1
      for (step in steps) {
        to <- (step + 1):ncol(ways)
        ways[-1, to] <- ways[-1, to] + ways[-nrow(ways), to - step]
      }
      ways <- ways[nrow(ways), ]
      totals <- (which(ways > 0) - 1 + own$fewer * min(own$rank)) * if (sum(own$ours) == own$fewer) 1 else -1
      outcomes <- c(outer(outcomes, weight * totals, "+"))
      chances <- c(outer(chances, ways[ways > 0] / sum(ways)))
    }
  }
  if (endsWith(method, "exact")) return(sum(chances[abs(outcomes) >= abs(statistic) - 1e-9]))
  continuity <- if (method == "rank_sum_normal") sign(statistic) * weight else 0
  normal_p((statistic - continuity) / sqrt(variance))
}


# 5. Comparisons -------------------------------------------------------------------------------------------------------

# Where a person has several rows, each variance is multiplied by a design effect. A row without an id is a person, and
# an id with rows in two groups is a person in each.
person_of <- function(audit, table) {
  id <- audit$column("person")[table$row]
  codes(paste(ifelse(id == "", -table$row, codes(id)), table$group))
}
has_repeats <- function(audit, table) !is.null(audit$column("person")) && anyDuplicated(person_of(audit, table)) > 0
# That of Rao and Scott, drawn towards its largest value in a small sample. `as_copies` gives that largest value.
design_effect <- function(audit, side, as_copies = FALSE) {
  k <- sum_by(side$n, person_of(audit, side))
  y <- sum_by(side$yes, person_of(audit, side))
  rate <- sum(y) / sum(k)
  largest <- sum(k^2) / sum(k)
  squares <- sum(((y - k * rate)^2 / (1 - k / sum(k)))[k < sum(k)])
  if (as_copies) largest else max(1, (squares + largest^2 / 2) / (sum(k) * rate * (1 - rate) + largest / 2))
}
# That of a gap between two sides, which is 1 unless the report allowed for repeats.
effect_of_gap <- function(audit, line, as_copies, at_least = 1) {
  if (!nzchar(line$design_effect)) return(1)
  pair <- pair_of(audit, line)
  sides <- split(pair, pair$ours)
  effects <- sapply(sides, function(side) if (has_repeats(audit, side)) design_effect(audit, side, as_copies) else 1)
  effect <- max(weighted.mean(effects, 1 / sum_by(pair$n, pair$ours)), at_least)
  check("design effect of repeated people", line$design_effect, effect)
  effect
}
deflated_p <- function(p, effect) if (effect == 1) p else normal_p(qnorm(p / 2) / sqrt(effect))

check_sides <- function(line, pair, what = "yes") {
  check_count(paste0(line$group, ": counted"), line$n, sum(pair$n[pair$ours]))
  check_count(paste0(line$group, ": ", what), line$selected, sum(pair$yes[pair$ours]))
  check_count(paste0(line$against, ": counted"), line$against_n, sum(pair$n[!pair$ours]))
  check_count(paste0(line$against, ": ", what), line$against_selected, sum(pair$yes[!pair$ours]))
}
check_means <- function(line, pair, values, what) {
  means <- sapply(c(TRUE, FALSE), function(side) weighted.mean(values[pair$ours == side], pair$n[pair$ours == side]))
  check(paste0(line$group, ": ", what), line$value, means[1])
  check(paste0(line$against, ": ", what), line$against_value, means[2])
  means
}

# Two groups' rates. Sums run over the strata that hold both; with one stratum they give the plain ratio.
compare_rates <- function(audit, line) {
  table <- table_of(audit, line)
  pair <- pair_of(audit, line, if (nzchar(line$stratum)) table[which(table$stratum == line$stratum), ] else table)
  is_stratified <- nzchar(line$within) && !nzchar(line$stratum)
  stratum <- codes(pair$stratum)
  a <- sum_by(pair$yes * pair$ours, stratum)
  n <- sum_by(pair$n * pair$ours, stratum)
  b <- sum_by(pair$yes * !pair$ours, stratum)
  m <- sum_by(pair$n * !pair$ours, stratum)
  size <- n + m
  rate <- (a + b) / size
  both <- n > 0 & m > 0
  excess <- audit$against * sum(a - n * rate)
  # Cochran, Mantel and Haenszel's; without strata, Pearson's.
  variance <- sum((n * m * rate * (1 - rate) / (size - is_stratified))[both])
  found <- list(pair = pair, ratio = (sum(a * m / size) / sum(b * n / size))^audit$against, shortfall = -excess,
                z = excess / sqrt(variance), p = exact_p(a[both], n[both], b[both], m[both]),
                test = if (is_stratified) "p, exact stratified test" else "p, Fisher's exact test")
  if (!has_repeats(audit, pair)) return(found)

  if (is_stratified) {
    # Each person's part in the statistic, u, gives its variance; their weights, w, give Student's degrees of freedom.
    person <- person_of(audit, pair)
    cell <- codes(paste(person, stratum))
    first <- !duplicated(cell)
    at <- stratum[first]
    k <- sum_by(pair$n, cell)
    weight <- ifelse(pair$ours[first], m[at], n[at]) / size[at]
    residual <- (sum_by(pair$yes, cell) - k * rate[at]) / sqrt(ifelse(k < size[at], 1 - k / size[at], 1))
    u <- sum_by(weight * residual, person[first])
    w <- sum_by(weight * k, person[first])^2
    found$effect <- if (variance > 0) max(1, sum(u^2) / variance) else 1
    found$z <- if (variance > 0) excess / sqrt(variance * found$effect) else 0
    p <- 2 * pt(-abs(found$z), max(1, sum(w)^2 / sum(w^2) - 1))
  } else {
    # Pearson's test on each side's counts divided by its design effect.
    effects <- c(design_effect(audit, pair[pair$ours, ]), design_effect(audit, pair[!pair$ours, ]))
    rate <- sum(c(a, b) / effects) / sum(c(n, m) / effects)
    found$effect <- weighted.mean(effects, 1 / c(n, m))
    variance <- rate * (1 - rate) * sum(effects / c(n, m))
    found$z <- if (variance > 0) audit$against * (a / n - b / m) / sqrt(variance) else 0
    p <- normal_p(found$z)
  }
  modifyList(found, list(p = max(p, found$p), test = "p, larger of exact and that allowing for repeats"))
}

check_rates <- function(audit, line) {
  found <- compare_rates(audit, line)
  check_sides(line, found$pair)
  is_stratified <- nzchar(line$within) && !nzchar(line$stratum)
  check(if (is_stratified) "impact ratio, Mantel-Haenszel" else "impact ratio", line$impact_ratio, found$ratio)
  check("shortfall", line$shortfall, found$shortfall)
  check("design effect of repeated people", line$design_effect, found$effect)
  check("standard deviations", line$z, found$z)
  check_p(found$test, line$p, found$p)
}

check_share <- function(audit, line) {
  chosen <- subset(table_of(audit, line), yes > 0)
  members <- sum(chosen$yes[chosen$group == line$group])
  total <- sum(chosen$yes)
  benchmark <- number(line$against_value)
  effect <- if (nzchar(line$design_effect)) design_effect(audit, transform(chosen, n = yes), as_copies = TRUE) else 1
  check_count("chosen, of a known group", line$n, total)
  check_count(paste("of them,", line$group), line$selected, members)
  check(paste("ratio to the benchmark of", benchmark), line$impact_ratio, (members / total / benchmark)^audit$against)
  check("shortfall", line$shortfall, audit$against * (total * benchmark - members))
  check("design effect of repeated people", line$design_effect, effect)
  deviation <- sqrt(total * benchmark * (1 - benchmark) * effect)
  check("standard deviations", line$z, audit$against * (members - total * benchmark) / deviation)
  check_p("p, exact binomial test", line$p, deflated_p(binom.test(members, total, benchmark)$p.value, effect))
}

check_scores <- function(audit, line) {
  pair <- pair_of(audit, line)
  pair <- pair[!is.na(audit$column("score")[pair$row]), ]
  score <- audit$column("score")[pair$row]
  check_sides(line, pair)
  means <- check_means(line, pair, score, "mean score")
  n <- sum_by(pair$n, !pair$ours)
  variances <- sum_by(pair$n * (score - means[2 - pair$ours])^2, !pair$ours) / (n - 1)
  # A few scores can bunch by chance, so a side of under 30 gets at least the pooled variance.
  variances <- pmax(variances, (n < 30) * weighted.mean(variances, n - 1)) / n
  p <- 2 * pt(-abs(diff(means)) / sqrt(sum(variances)), sum(variances)^2 / sum(variances^2 / (n - 1)))
  check("gap in mean score", line$gap, -diff(means))
  p <- deflated_p(p, effect_of_gap(audit, line, as_copies = TRUE))
  check_p("p, Welch's test", line$p, p)
}

# For each fairness criterion that is a rate: among whom it is, and whom it counts.
criteria <- list(
  statistical_parity = function(yes, actual) list(TRUE, yes),
  equal_positive_predictive_value = function(yes, actual) list(yes, actual),
  equal_negative_predictive_value = function(yes, actual) list(!yes, !actual),
  equal_false_positive_rates = function(yes, actual) list(!actual, yes),
  equal_false_negative_rates = function(yes, actual) list(actual, !yes),
  equal_overall_error_rates = function(yes, actual) list(TRUE, yes != actual)
)
check_criterion <- function(audit, line) {
  pair <- pair_of(audit, line)
  pair <- pair[!is.na(audit$column("actual")[pair$row]), ]
  # A row's yeses and its noes are taken apart, for a summary table.
  parts <- data.frame(ours = rep(pair$ours, 2), n = c(pair$yes, pair$n - pair$yes))
  actual <- audit$column("actual")[pair$row] == 1
  rule <- criteria[[line$measure]](yes = rep(c(TRUE, FALSE), each = nrow(pair)), actual = rep(actual, 2))
  parts <- transform(parts, yes = n * rule[[2]])[rule[[1]], ]
  check_sides(line, parts, "of them, in the rate")
  rates <- check_means(line, parts, parts$yes > 0, "rate")
  check("gap", line$gap, -diff(rates))
  yes <- sum_by(parts$yes, !parts$ours)
  n <- sum_by(parts$n, !parts$ours)
  p <- deflated_p(exact_p(yes[1], n[1], yes[2], n[2]), effect_of_gap(audit, line, as_copies = TRUE))
  check_p("p, Fisher's exact test", line$p, p)
}

# A model's standard deviations are those of a normal variable with the same two-sided p.
check_deviations <- function(line, p, tolerance = 1e-6) {
  if (p < 1e-250) return(skip("standard deviations whose p is under 1e-250"))
  check("standard deviations, from p", abs(number(line$z)), -qnorm(p / 2), tolerance)
}

# A gap after controls must hold in every fit, so its p is the largest. Its size is from the fit with bands, if any.
check_adjusted_rates <- function(audit, line, fits) {
  check_sides(line, with_every_control(audit, pair_of(audit, line)))
  if (!length(fits) || !all(lengths(fits))) return(skip("a model that is too large, or could not be fitted"))
  first <- fits[[match("first", sapply(fits, `[[`, "fit"))]]
  effect <- effect_of_gap(audit, line, as_copies = FALSE, at_least = first$effect)
  side <- if (fits[[1]]$group == line$group) 1 else -1
  best <- fits[[match("with bands", sapply(fits, `[[`, "fit"), nomatch = 1)]]
  check("gap in the chance of yes, after controls", line$gap, side * best$gap, 1e-4, size = 0.01)
  z <- sapply(fits, `[[`, "z") / sqrt(effect)
  is_one_way <- length(fits) == 1 || all(z > 0) || all(z < 0)
  p <- if (is_one_way) max(normal_p(z)) else 1
  check_p(if (length(fits) > 1) "p, largest of the fits" else "p", line$p, p, 1e-4)
  check_deviations(line, p, 1e-4)
}

check_amounts <- function(audit, line, fits) {
  if (nzchar(line$stratum) && !length(fits)) return(skip("a rank test within one category of a control"))
  pair <- if (nzchar(line$stratum) && length(fits[[1]])) pair_of(audit, line, fits[[1]]$table) else pair_of(audit, line)
  amount <- audit$column("amount")[pair$row]
  check_sides(line, pair)
  check_means(line, pair, amount, "mean amount")
  if (length(fits) && length(fits[[1]])) {
    found <- fits[[1]]$gap(line$group, line$against)
    is_log <- audit$setting("scale") == "log"
    check(if (is_log) "gap after controls, exp(coefficient) - 1" else "gap after controls", line$gap,
          if (is_log) expm1(found$estimate) else found$estimate, 1e-7, size = 0.01)
    if (nzchar(line$permuted)) {
      skip("the p of a permutation test")
    } else if (!nzchar(line$ranks)) {
      check_p(paste0("p, t test with ", audit$setting("errors"), " errors"), line$p, found$p)
      check_deviations(line, found$p)
    }
  } else if (!nzchar(line$ranks) || nzchar(line$gap)) {
    skip("a model that is too large, or could not be fitted")
  }
  if (grepl("alike", line$ranks) || (nzchar(line$ranks) && nzchar(line$stratum))) {
    skip("a rank test among people who are alike in their controls")
  } else if (nzchar(line$ranks)) {
    each <- rep(seq_along(amount), pair$n)
    p <- rank_p(amount[each], pair$ours[each], pair$stratum[each], line$ranks)
    check_p(paste("p,", gsub("_", " ", line$ranks)), line$p, p)
    check_deviations(line, p)
  }
}


# 6. Regressions -------------------------------------------------------------------------------------------------------
# models.csv says which terms a model has, and where its bands are cut. The coefficients are worked out afresh.

with_every_control <- function(audit, table) {
  has_value <- lapply(audit$named(c("control column", "control number")), function(name) {
    values <- audit$column("control", name)[table$row]
    if (is.numeric(values)) !is.na(values) else values != ""
  })
  table[Reduce(`&`, has_value, TRUE), ]
}

# Each row's value of a term.
values_of <- function(audit, term, table) {
  if (term$form == "stratum") return(table$stratum)
  if (term$form == "group" && nzchar(term$by)) return(table$group)
  audit$column(if (term$form == "group") "group" else "control", term$term)[table$row]
}
as_level <- function(text, values) if (is.numeric(values)) number(text) else text

# The column of the design for one line of models.csv.
design_column <- function(term, audit, table) {
  if (term$form == "constant") return(rep(1, nrow(table)))
  x <- values_of(audit, term, table)
  low <- if (nzchar(term$over)) number(term$over) else -Inf
  high <- if (nzchar(term$up_to)) number(term$up_to) else Inf
  switch(term$form,
    line = if (low == -Inf) pmin(x, high) else pmin(pmax(x, low), high) - low,
    band = 1 * (x > low & x <= high),
    1 * (x == as_level(term$level, x)))
}
design <- function(terms, audit, table) {
  matrix(vapply(lines_of(terms), design_column, numeric(nrow(table)), audit, table), nrow(table))
}

check_coefficients <- function(terms, estimates, errors, tolerance) {
  with_word <- function(word, text) ifelse(nzchar(text), paste0(word, text), "")
  labels <- paste0(ifelse(terms$form == "constant", "constant", terms$term), with_word(": ", terms$level),
                   ifelse(terms$form == "line", ", slope", ""), with_word(" over ", terms$over),
                   with_word(" up to ", terms$up_to))
  is_listed <- nrow(terms) <= 40 | show_all | terms$form %in% c("constant", "group", "line")
  for (i in seq_len(nrow(terms))) {
    size <- max(number(terms$standard_error[i]), 1e-3 * !nzchar(terms$standard_error[i]), na.rm = TRUE)
    check(labels[i], terms$estimate[i], estimates[i], tolerance, size, shown = is_shown && is_listed[i])
    if (!is.na(errors[i])) {
      check("    its standard error", terms$standard_error[i], errors[i], 10 * tolerance, 0,
            shown = show_all || (is_shown && terms$form[i] == "group"))
    }
  }
  if (is_shown && !all(is_listed)) print_line(sum(!is_listed), " more coefficients were compared; --all prints them.")
}

# Least squares. The control with most categories is absorbed, by measuring everything from its category's mean. That
# gives the same fit as a column for each category (Frisch, Waugh and Lovell), and allows thousands of them.
fit_linear <- function(audit, terms, table) {
  everyone <- table
  table <- with_every_control(audit, table)
  check_count("people", terms$model_n[1], sum(w <- table$n))
  y <- audit$column("amount")[table$row]
  if (audit$setting("scale") == "log") y <- log(y)
  key <- paste(terms$form, terms$term)
  can_absorb <- terms$form %in% c("category", "stratum") & !key %in% key[terms$status == "aliased"]
  is_absorbed <- key %in% names(which.max(base::table(key[can_absorb])))
  levels <- terms[is_absorbed, ]
  category <- rep(1, nrow(table))
  if (nrow(levels)) {
    values <- values_of(audit, levels[1, ], table)
    category <- match(values, as_level(levels$level, values))
  }
  free <- terms[!is_absorbed & terms$form != "constant" & terms$status == "", ]
  if (nrow(table) * nrow(free)^2 > 2e10) return(NULL)
  x <- design(free, audit, table)
  size <- sum_by(w, category)
  centred <- function(v) v - (rowsum(w * v, category) / size)[category, , drop = FALSE]

  fit <- lm.wfit(centred(x), centred(as.matrix(y))[, 1], w)
  # Where a band's slope follows from other terms, any value fits equally well. It is then taken from the report.
  is_fixed <- is.na(fit$coefficients)
  estimates <- ifelse(is_fixed, number(free$estimate), 0)
  within <- centred(x[, !is_fixed, drop = FALSE])
  if (any(is_fixed)) fit <- lm.wfit(within, centred(y - x %*% estimates)[, 1], w)
  estimates[!is_fixed] <- fit$coefficients
  constants <- sum_by(w * (y - x %*% estimates), category) / size

  inverse_root <- backsolve(qr.R(fit$qr), diag(ncol(within)))
  basis <- within %*% inverse_root
  leverage <- 1 / size[category] + rowSums(basis^2)
  inflation <- ifelse(leverage < 1 - 1e-8, 1 / (1 - leverage)^2, 0)  # Someone fitted exactly tells nothing of error.
  degrees <- sum(w) - length(size) - ncol(within)
  is_hc3 <- audit$setting("errors") == "hc3"
  spread <- if (is_hc3) inflation * fit$residuals^2 else sum(w * fit$residuals^2) / degrees
  influence <- basis %*% t(inverse_root)  # What one person adds to each coefficient, for each unit of their amount.
  errors <- if (any(is_fixed)) NA * estimates else sqrt(colSums(w * spread * influence^2))

  is_other <- levels$status == ""
  constant <- constants[if (nrow(levels)) !is_other else 1]
  check_coefficients(rbind(terms[terms$form == "constant", ], free, levels[is_other, ]),
                     c(constant, estimates, constants[is_other] - constant), c(NA, errors), 1e-6)

  list(table = everyone, gap = function(group, against) {
    contrast <- (free$form == "group") * ((free$level == group) - (free$level == against))
    weights <- drop(influence %*% contrast[!is_fixed])
    if (is_hc3) {
      # Satterthwaite's degrees of freedom, as in Bell and McCaffrey (2002).
      d <- weights^2 * inflation
      squares <- sum((sum_by(w * d, category) / size)^2) + 2 * sum(rowsum(w * d * basis, category)^2 / size) +
        sum(crossprod(basis, w * d * basis)^2)
      degrees <- min(degrees, max(1, sum(w * d * (1 - leverage))^2 / (sum(w * d^2 * (1 - 2 * leverage)) + squares)))
    }
    estimate <- sum(contrast * estimates)
    list(estimate = estimate, p = 2 * pt(-abs(estimate) / sqrt(sum(w * spread * weights^2)), degrees))
  })
}

# Each of these likelihoods gives a function of the coefficients: its logarithm, and that logarithm's slope.
# Firth's is penalised by half the log determinant of the information.
firth_likelihood <- function(x, yes, n) function(beta) {
  eta <- drop(x %*% beta)
  p <- plogis(eta)
  weighted <- x * sqrt(n * dlogis(eta))
  root <- tryCatch(chol(crossprod(weighted)), error = function(error) NULL)
  if (is.null(root)) return(list(height = -Inf))
  leverage <- colSums(backsolve(root, t(weighted), transpose = TRUE)^2)
  list(height = log_likelihood(eta, yes, n) + sum(log(diag(root))),
       slope = drop(crossprod(x, yes - n * p + leverage * (0.5 - p))))
}
log_likelihood <- function(eta, yes, n) sum(yes * plogis(eta, log.p = TRUE) + (n - yes) * plogis(-eta, log.p = TRUE))

# The conditional one is the ordinary one divided by the chance of each stratum's total, which a Fourier sum gives.
conditional_likelihood <- function(x, yes, n, stratum) function(beta) {
  total <- sum_by(yes, stratum)
  eta <- drop(x %*% beta)
  eta <- eta - ave(eta, stratum)
  # A stratum's constant cancels, so take the one that makes its total likely, where the sum is accurate.
  for (attempt in 1:100) {
    step <- (total - sum_by(n * plogis(eta), stratum)) / sum_by(n * dlogis(eta), stratum)
    if (max(abs(step)) < 0.01) break
    eta <- eta + pmin(pmax(step, -1), 1)[stratum]
  }
  p <- plogis(eta)
  half <- ceiling(5 * sqrt(max(sum_by(n * p * (1 - p), stratum))) + 8)
  chance <- expected <- 0
  for (k in 0:half) {
    angle <- 2 * pi * k / (2 * half + 1)
    each <- 1 - p + p * exp(1i * angle)
    term <- complex(modulus = exp(sum_by(n * log(Mod(each)), stratum)),
                    argument = sum_by(n * Arg(each), stratum) - angle * total)
    term <- term * (1 + (k > 0)) / (2 * half + 1)
    chance <- chance + Re(term)
    expected <- expected + Re(term[stratum] * p * exp(1i * angle) / each)
  }
  list(height = log_likelihood(eta, yes, n) - sum(log(chance)),
       slope = drop(crossprod(x, yes - n * expected / chance[stratum])))
}

# The log-F(1, 1) penalty of Greenland and Mansournia (2015): half a yes and half a no for each coefficient.
with_log_f <- function(likelihood) function(beta) {
  found <- likelihood(beta)
  list(height = found$height + log_likelihood(beta, 0.5, 1), slope = found$slope + 0.5 - plogis(beta))
}

curvature <- function(likelihood, beta) {
  -optimHess(beta, identity, function(at) likelihood(at)$slope, control = list(ndeps = rep(1e-4, length(beta))))
}
# The peak of a likelihood, moving only the `free` coefficients. Steps are measured by a rough `information`, for speed.
peak <- function(likelihood, beta, information, free = seq_along(beta)) {
  if (!length(free)) return(beta)
  steps <- backsolve(chol(information[free, free, drop = FALSE]), diag(length(free)))
  moved <- function(by) replace(beta, free, beta[free] + steps %*% by)
  found <- NULL
  height <- function(by) (found <<- likelihood(moved(by)))$height
  slope <- function(by) drop(found$slope[free] %*% steps)  # optim() asks for it only where it has just had the height.
  control <- list(fnscale = -1, reltol = 1e-14, maxit = 1000)
  moved(optim(numeric(length(free)), height, slope, method = "BFGS", control = control)$par)
}

# The sandwich variance of the group's coefficient by person, over that by row. `stratum` is for a conditional fit.
effect_in_model <- function(audit, table, x, group, eta, stratum = NULL) {
  if (!is.null(stratum)) {
    for (attempt in 1:200) {
      step <- sum_by(table$yes - table$n * plogis(eta), stratum) / sum_by(table$n * dlogis(eta), stratum)
      eta <- eta + (pmin(pmax(step, -1), 1) / 2)[stratum]
    }
  }
  p <- plogis(eta)
  variance <- table$n * dlogis(eta)
  if (!is.null(stratum)) x <- x - (rowsum(x * variance, stratum) / sum_by(variance, stratum))[stratum, , drop = FALSE]
  weight <- drop(x %*% solve(crossprod(x * sqrt(variance)), tol = 0)[, group])
  by_row <- sum(weight^2 * (table$yes * (1 - p)^2 + (table$n - table$yes) * p^2))
  sum(sum_by(weight * (table$yes - table$n * p), person_of(audit, table))^2) / by_row
}

fit_logistic <- function(audit, terms, table) {
  model <- terms[1, ]
  table <- everyone <- with_every_control(audit, pair_of(audit, model, table))
  # A stratum or a category in which everyone got one decision says nothing of the gap, and leaves the fit.
  settling <- unique(terms[terms$status == "one decision", c("term", "form")])
  repeat {
    before <- nrow(table)
    sets <- lapply(lines_of(settling), function(term) {
      tops <- number(terms$up_to[terms$term == term$term & terms$form == "band"])
      values <- values_of(audit, term, table)
      if (term$form == "band") findInterval(values, tops[!is.na(tops)], left.open = TRUE) else values
    })
    is_mixed <- function(set) set %in% set[table$yes > 0] & set %in% set[table$yes < table$n]
    table <- table[Reduce(`&`, lapply(c(list(table$stratum), sets), is_mixed)), ]
    if (nrow(table) == before) break
  }
  check_count("people", model$model_n, sum(table$n))
  free <- terms[terms$status == "", ]
  if (nrow(table) * nrow(free)^2 > 2e10) return(NULL)
  group <- which(free$form == "group")

  # Each number is measured in its standard deviations, and from its mean. `back` undoes that.
  back <- diag(nrow(free))
  for (i in which(free$form == "line")) {
    moments <- cov.wt(design(free[i, ], audit, everyone), everyone$n, method = "ML")
    back[i, i] <- 1 / sqrt(moments$cov)
    back[free$form == "constant", i] <- -moments$center * back[i, i]
  }
  x <- design(free, audit, table) %*% back
  stratum <- codes(table$stratum)
  conditional <- conditional_likelihood(x, table$yes, table$n, stratum)
  likelihood <- switch(model$method, firth = firth_likelihood(x, table$yes, table$n), conditional = conditional,
                       conditional_log_f = with_log_f(conditional))
  is_conditional <- startsWith(model$method, "conditional")
  information <- function(beta) {
    if (is_conditional) curvature(conditional, beta) else crossprod(x * sqrt(table$n * dlogis(drop(x %*% beta))))
  }
  # glm() starts from nothing. The other fits start from the report's coefficients, and leave them if they are no peak.
  if (is.null(likelihood)) {
    control <- list(epsilon = 1e-12, maxit = 100)
    fit <- suppressWarnings(glm.fit(x, table$yes / table$n, table$n, family = binomial(), control = control))
    beta <- fit$coefficients
  } else {
    beta <- solve(back, number(free$estimate), tol = 0)
    rough <- information(beta) + diag(0.01, length(beta))
    beta <- peak(likelihood, beta, rough)
  }
  eta <- drop(x %*% beta)
  covariance <- solve(information(beta), tol = 0)
  widening <- if (nzchar(model$design_effect)) number(model$design_effect) else 1
  check_coefficients(free, drop(back %*% beta), sqrt(widening * diag(back %*% covariance %*% t(back))), 1e-4)

  # Wald's test; or under a penalty, the penalised likelihood ratio.
  z <- beta[group] / sqrt(covariance[group, group])
  if (model$method %in% c("firth", "conditional_log_f")) {
    without <- peak(likelihood, replace(beta, group, 0), rough, seq_along(beta)[-group])
    z <- sign(z) * sqrt(2 * max(0, likelihood(beta)$height - likelihood(without)$height))
  }
  # The group's mean effect on the chance of yes. For a conditional fit: its extra yeses, over the sum of n m / (n + m).
  gap <- if (is_conditional) {
    share <- ave(everyone$n * everyone$ours, everyone$stratum, FUN = sum) / ave(everyone$n, everyone$stratum, FUN = sum)
    extra <- conditional(replace(beta, group, 0))$slope[group] - conditional(beta)$slope[group]
    max(-1, min(1, extra / sum(everyone$n * (everyone$ours - share)^2)))
  } else {
    as_other <- eta - x[, group] * beta[group]
    sum(table$n * (plogis(as_other + beta[group]) - plogis(as_other))) / sum(everyone$n)
  }
  effect <- if (nzchar(model$design_effect)) effect_in_model(audit, table, x, group, eta, if (is_conditional) stratum)
  list(group = model$group, fit = model$fit, z = z, gap = gap, effect = effect)
}

# Each model is fitted once, however many comparisons rest on it.
fitted <- list()
fit_model <- function(id, shown) {
  if (!id %in% names(fitted)) {
    terms <- models[models$model == id, ]
    model <- as.list(terms[1, ])
    audit <- audit_of(model)
    outcome <- if (audit$setting("scale") == "log") "the log of the amount" else "the amount"
    if (model$method != "least_squares") outcome <- "the log odds of yes"
    baselines <- terms[terms$status == "baseline" & nzchar(terms$level), ]
    begin(c(sprintf("MODEL %s (%s; fit: %s): %s", id, gsub("_", " ", model$method), model$fit, described(model)),
            paste0("Of ", outcome, ", against ", toString(paste0(baselines$term, ": ", baselines$level)))), shown)
    fitted[id] <<- list(guarded({
      table <- table_of(audit, model)
      if (nzchar(model$control)) {
        values <- audit$column("control", model$control)[table$row]
        table <- table[which(values == as_level(model$category, values)), ]
      }
      found <- (if (model$method == "least_squares") fit_linear else fit_logistic)(audit, terms, table)
      if (is.null(found)) skip("the coefficients of a model that is too large for this script")
      found
    }))
  }
  fitted[[id]]
}

# What cannot be worked out, as when a group has no rows, is a difference.
guarded <- function(work) {
  tryCatch(work, error = function(error) {
    differed <<- differed + 1
    print_line("DIFFERS: R could not work this out from the rows (", encodeString(conditionMessage(error)), ")")
    NULL
  })
}


# 7. p_report ----------------------------------------------------------------------------------------------------------

# Holm's method over a family of tests. With the p-values in rising order, that of test i is the largest, over j <= i,
# of the sum over l >= j of the chance that test l would give a p of at most p[j]. For a continuous test that is p[j].
holm <- function(p, nulls) {
  order <- order(p)
  p <- p[order]
  sums <- p * rev(cumsum(rev(nulls[order] == "continuous")))
  for (l in which(nulls[order] != "continuous")) {
    counts <- lapply(strsplit(strsplit(nulls[order[l]], "; ")[[1]], " "), function(words) {
      x <- number(words[-1])
      if (words[1] == "binomial") count_from(0, dbinom(0:x[1], x[1], x[2])) else hypergeometric(x[1], x[2], x[3])
    })
    chance <- if (length(counts)) sort(sum_of_counts(counts)$chance) else 1
    possible <- cumsum(chance)[findInterval(chance * (1 + 1e-7), chance)]  # The p that each outcome would give.
    sums[1:l] <- sums[1:l] + c(0, possible)[findInterval(p[1:l] * (1 + 1e-7), possible) + 1]
  }
  pmin(1, cummax(pmax(sums, p)))[order(order)]
}


# 8. The run -----------------------------------------------------------------------------------------------------------

audits <- sapply(unique(facts$audit), open_audit, simplify = FALSE)
audit_of <- function(line) audits[[match(line$audit, names(audits))]]
for (audit in audits) guarded(check_rows(audit))

# Primary tests are adjusted among themselves alone. Any other is adjusted over all the tests, the primary ones too.
is_primary <- tests$family == "primary"
p_report <- holm(number(tests$p), tests$null)
p_report[is_primary] <- holm(number(tests$p[is_primary]), tests$null[is_primary])

# The conclusions come first, each with its support. If there is none, the 20 comparisons with the lowest p are shown.
comparisons$is_shown <- nzchar(comparisons$conclusion)
if (!any(comparisons$is_shown)) {
  cat("\nThe report has no conclusion. These are its comparisons with the lowest p.\n")
  comparisons$is_shown <- rank(number(comparisons$p), ties.method = "first") <= 20
}
comparisons <- comparisons[with(comparisons, order(!is_shown, number(conclusion), leads != "yes")), ]
for (line in lines_of(comparisons)) {
  audit <- audit_of(line)
  fits <- lapply(strsplit(line$models, " ")[[1]], fit_model, shown = line$is_shown)
  heading <- switch(line$leads, yes = "CONCLUSION %s (%s)", no = "SUPPORT FOR CONCLUSION %s (%s)", "COMPARISON%s%s")
  heading <- sprintf(heading, line$conclusion, line$strength)
  begin(paste0(heading, ", ", gsub("_", " ", line$measure), ": ", described(line)), line$is_shown)
  guarded(switch(if (line$measure %in% names(criteria)) "criterion" else line$measure,
    rate = check_rates(audit, line),
    share = check_share(audit, line),
    score = check_scores(audit, line),
    criterion = check_criterion(audit, line),
    adjusted_rate = check_adjusted_rates(audit, line, fits),
    amount = check_amounts(audit, line, fits),
    skip(paste("a comparison of", gsub("_", " ", line$measure)))))
  if (!is.na(at <- match(line$test, tests$test))) {
    if (nzchar(tests$note[at])) {
      skip(paste("the p that goes into p_report, which was", tests$note[at]))
    } else if (nzchar(line$p)) {
      check_p("p in tests.csv", tests$p[at], line$p, shown = FALSE)
    }
    label <- paste("p_report, over", if (is_primary[at]) paste(sum(is_primary), "primary") else nrow(tests), "tests")
    check_p(label, line$p_report, max(p_report[at], number(line$p)))
  }
}

for (id in unique(models$model)) fit_model(id, shown = FALSE)

# The report does not show every pair of groups that it tested, but each counts in p_report.
for (at in seq_len(nrow(tests))) {
  line <- lapply(tests, `[`, at)
  begin(paste0("TEST ", line$test, ": ", described(line)), FALSE)
  if (line$measure == "rate" && line$note == "" && !line$test %in% comparisons$test) {
    guarded(check_p("p", line$p, compare_rates(audit_of(line), line)$p))
  }
  check_p("p_report", line$p_report, p_report[at])
}

cat("\nNOT RECOMPUTED\n", sprintf("  - %s (%d)\n", names(table(skipped)), table(skipped)),
    "  - how a value was read, which rows count, and the joins: rows.csv and readings.csv show them\n",
    "  - the choice of the reference, of a model's terms and bands, and of the tests in tests.csv with their margins\n",
    "  - intervals, and whether a conclusion is strong, suggestive or weak\n",
    "  - all else in the report, such as power, medians, costs, drivers, alternatives, raises and statutory pay gaps\n",
    sep = "")
cat(sprintf("\n%s: %d figures agree and %d differ. Comparisons: %d. Models: %d. Tests: %d.\n",
            if (differed) "DIFFERENCES FOUND" else "No difference found", agreed, differed, nrow(comparisons),
            length(fitted), nrow(tests)))
if (!interactive()) quit(status = if (differed) 1 else 0)
