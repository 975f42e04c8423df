# Writes made-up texts: four by each of three authors into made-up/, and another by
# the second as disputed.txt. Words follow Zipf's law, and each author overuses some.

# Park and Miller's generator is exact in doubles, so every awk writes the same texts.
function uniform() {
	state = state * 16807 % 2147483647
	return state / 2147483647
}

function spell(rank,    word) {
	for (; rank > 0; rank = int(rank / 10))
		word = word substr("kalomitunesapiroduve", 2 * (rank % 10) + 1, 2)
	return word
}

function write(file, author,    words, rank) {
	while (words < 3000) {
		rank = int(exp(uniform() * log(1000)))
		if (rank % 3 == author || uniform() < 0.7)
			printf "%s%s", spell(rank), (++words % 12 ? " " : "\n") >file
	}
	close(file)
}

BEGIN {
	state = 1
	for (author = 0; author < 3; author++)
		for (text = 1; text <= 4; text++)
			write("made-up/" substr("ABC", author + 1, 1) "_" text ".txt", author)
	write("disputed.txt", 1)
}
