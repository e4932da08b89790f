package random

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"phaselab/internal/numeric/matrix"
)

// A Design is the law of a random matrix, whose rows are independent and whose entries have mean 0 and variance 1.
// A family's parameter follows a colon, as in "student-t:3".
type Design string

// The families of designs.
const (
	Gauss      Design = "gauss"
	Uniform    Design = "uniform"
	Rademacher Design = "rademacher"
	// StudentT takes whole degrees of freedom, 5 by default: the fewest with a finite fourth moment.
	StudentT Design = "student-t"
	// Correlated takes ρ, 0.5 by default. It is Gaussian, and columns k and l have correlation ρ^|k−l|.
	Correlated Design = "correlated"
)

// Designs lists every family.
var Designs = []Design{Gauss, Uniform, Rademacher, StudentT, Correlated}

var defaultParameters = map[Design]float64{StudentT: 5, Correlated: 0.5}

// maxFreedom bounds the cost of a Student-t entry, which is one normal draw for each degree.
const maxFreedom = 100

func (d Design) parse() (family Design, parameter float64, err error) {
	name, text, given := strings.Cut(string(d), ":")
	family = Design(name)
	parameter, takesOne := defaultParameters[family]
	if given {
		if parameter, err = strconv.ParseFloat(text, 64); err != nil {
			parameter = math.NaN()
		}
	}
	switch {
	case !slices.Contains(Designs, family):
		err = fmt.Errorf("design is %q; it must be one of %v", d, Designs)
	case given && !takesOne:
		err = fmt.Errorf("design is %q; %s takes no parameter", d, family)
	case family == StudentT && (parameter < 3 || parameter > maxFreedom || parameter != math.Trunc(parameter)):
		err = fmt.Errorf("design is %q; the degrees of freedom must be a whole number from 3 to %d, as in student-t:5", d, maxFreedom)
	case family == Correlated && !(math.Abs(parameter) < 1):
		err = fmt.Errorf("design is %q; the correlation must be above -1 and below 1, as in correlated:0.5", d)
	}
	return family, parameter, err
}

// Validate reports an unknown family or an impossible parameter.
func (d Design) Validate() error {
	_, _, err := d.parse()
	return err
}

// Spelt returns the one spelling that all names of a valid design share, with its parameter written out.
func (d Design) Spelt() Design {
	family, parameter, err := d.parse()
	if _, takesOne := defaultParameters[family]; err != nil || !takesOne {
		return d
	}
	return Design(fmt.Sprintf("%s:%v", family, parameter))
}

// Fill draws dst from the design. Each column has a stream of its own under key and depends
// on no later column, so a narrow matrix is a corner of a wide one. It panics unless d is valid.
func (d Design) Fill(g Generator, key Key, dst matrix.Dense) {
	family, parameter, err := d.parse()
	if err != nil {
		panic(err)
	}
	for l := range dst.Cols {
		g.entries(family, parameter, key.At(l), dst.Col(l))
		if family == Correlated && l > 0 {
			correlate(dst.Col(l), dst.Col(l-1), parameter)
		}
	}
}

// FillEntries draws independent values, each with the law of one entry, all from key's stream. It panics unless d is valid.
func (d Design) FillEntries(g Generator, key Key, dst []float64) {
	family, parameter, err := d.parse()
	if err != nil {
		panic(err)
	}
	g.entries(family, parameter, key, dst)
}

func (g Generator) entries(family Design, parameter float64, key Key, dst []float64) {
	switch family {
	case Gauss, Correlated:
		g.Normal(key, dst)
	case Uniform:
		g.Uniform(key, dst)
	case Rademacher:
		g.Uniform(key, dst)
		for i, u := range dst {
			dst[i] = math.Copysign(1, u)
		}
	case StudentT:
		fillStudent(g, key, int(parameter), dst)
	}
}

// fillStudent draws z·√((ν−2)/χ²), with χ² a sum of ν squared normals.
func fillStudent(g Generator, key Key, freedom int, dst []float64) {
	squares := make([]float64, len(dst))
	for k := range freedom {
		g.Normal(key.At(k), dst)
		for i, z := range dst {
			squares[i] += float64(z * z)
		}
	}
	g.Normal(key, dst)
	for i, square := range squares {
		dst[i] *= math.Sqrt(float64(freedom-2) / square)
	}
}

func correlate(fresh, previous []float64, rho float64) {
	rest := math.Sqrt(1 - float64(rho*rho))
	for i, z := range fresh {
		fresh[i] = float64(rho*previous[i]) + float64(rest*z)
	}
}
