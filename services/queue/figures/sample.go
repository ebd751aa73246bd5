package figures

import (
	"slices"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/engagement"
)

// AnyAge stands for each post's latest figures, however old it was.
const AnyAge time.Duration = 0

// PlotAges are those at which a period's posts can be set side by side.
var PlotAges = engagement.Ages[:slices.Index(engagement.Ages, engagement.Settled)+1]

// Point is one post in a plot.
type Point struct {
	engagement.Reading
	Rate   float64
	Text   string
	Length int
}

// Sample is the posts that can be plotted together: those with a rate of one basis, at one age.
type Sample struct {
	Age   time.Duration
	Basis engagement.Basis
	// Points are oldest first.
	Points []Point
	// OtherBasis is how many posts were left out for their basis alone.
	OtherBasis int
}

// SampleAt takes the basis that most of the posts, which come newest first, have at an age.
func SampleAt(posts []Post, age time.Duration) Sample {
	most, other := sampleOf(posts, age, engagement.Impressions), sampleOf(posts, age, engagement.Followers)
	if len(other.Points) > len(most.Points) {
		most, other = other, most
	}
	for _, p := range other.Points {
		if _, plotted := most.Of(p.PostID); !plotted {
			most.OtherBasis++
		}
	}
	return most
}

func sampleOf(posts []Post, age time.Duration, basis engagement.Basis) Sample {
	sample := Sample{Age: age, Basis: basis}
	for _, p := range slices.Backward(posts) {
		reading, _ := p.Readings.At(age, basis)
		if age == AnyAge {
			reading, _ = p.Readings.Latest()
		}
		if rate, its := reading.Rate(); its == basis {
			sample.Points = append(sample.Points, Point{reading, rate, p.Text, p.Length})
		}
	}
	return sample
}

// BestSample takes the greatest age that leaves out at most a third of the posts which have a rate, or else AnyAge.
func BestSample(posts []Post) Sample {
	latest := SampleAt(posts, AnyAge)
	for _, age := range slices.Backward(PlotAges) {
		if sample := SampleAt(posts, age); len(sample.Points) > 0 && 3*len(sample.Points) >= 2*len(latest.Points) {
			return sample
		}
	}
	return latest
}

// Of finds a post's point.
func (s Sample) Of(post uuid.UUID) (Point, bool) {
	at := slices.IndexFunc(s.Points, func(p Point) bool { return p.PostID == post })
	if at < 0 {
		return Point{}, false
	}
	return s.Points[at], true
}

// Rates lists the points' rates.
func (s Sample) Rates() []float64 {
	rates := make([]float64, len(s.Points))
	for i, p := range s.Points {
		rates[i] = p.Rate
	}
	return rates
}

// RatesBy groups the points' rates.
func (s Sample) RatesBy(group func(Point) int) map[int][]float64 {
	rates := map[int][]float64{}
	for _, p := range s.Points {
		rates[group(p)] = append(rates[group(p)], p.Rate)
	}
	return rates
}
