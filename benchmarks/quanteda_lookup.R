# Writes the Lexicoder Sentiment Dictionary as YAML, and the categories that quanteda finds in each text of a CSV file.
suppressMessages(library(quanteda))
paths <- commandArgs(trailingOnly = TRUE)
texts <- read.csv(paths[1], encoding = "UTF-8", colClasses = "character")$text
cat(as.yaml(data_dictionary_LSD2015), file = paths[2])
found <- dfm(tokens_lookup(tokens(texts, remove_punct = TRUE), dictionary(file = paths[2])))
write.csv(as.matrix(found), paths[3], row.names = FALSE)
