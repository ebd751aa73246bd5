package engagement

import (
	"slices"
	"uuid"
)

const (
	// Peers is how many of an account's latest posts with figures a post is compared with.
	Peers = 100
	// FewPosts is the sample size below which a median is mostly chance.
	FewPosts = 5
)

// Comparison sets one of a post's readings among those of other posts at the same age and of the same basis.
type Comparison struct {
	Reading
	// Others is how many posts it is compared with, and Median is of their rates.
	Others int
	Median float64
	// Rank is 1 for the best, of Others+1. Equal rates share the better rank.
	Rank int
}

// Compare takes the post's latest reading that has enough others to be compared with,
// or else the one that has most. It says false if none has any.
func Compare(post uuid.UUID, all map[uuid.UUID]Series) (best Comparison, found bool) {
	for _, reading := range slices.Backward(all[post]) {
		if c := compare(reading, all); c.Others > best.Others {
			best = c
		}
		if best.Others >= FewPosts {
			break
		}
	}
	return best, best.Others > 0
}

func compare(reading Reading, all map[uuid.UUID]Series) Comparison {
	c := Comparison{Reading: reading, Rank: 1}
	own, basis := reading.Rate()
	if basis == "" {
		return c
	}
	var rates []float64
	for post, series := range all {
		if other, ok := series.At(reading.Age(), basis); ok && post != reading.PostID {
			rate, _ := other.Rate()
			rates = append(rates, rate)
			if rate > own {
				c.Rank++
			}
		}
	}
	c.Others, c.Median = len(rates), Median(rates)
	return c
}

// Median is 0 for no values.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
