package colorref

// ToBT2020 expresses a linear BT.709 colour in BT.2020's primaries.
func ToBT2020(rgb [3]float64) [3]float64 {
	return bt709To2020.times(rgb)
}

var (
	bt709To2020 = matrix{{.627404, .329283, .043313}, {.069097, .919540, .011362}, {.016391, .088013, .895595}}
	bt2020To709 = matrix{{1.660491, -.587641, -.072850}, {-.124550, 1.132900, -.008349}, {-.018151, -.100579, 1.118730}}
)

// matrix holds rows, and acts on column vectors.
type matrix [3][3]float64

func (m *matrix) times(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

func each(rgb [3]float64, f func(float64) float64) [3]float64 {
	return [3]float64{f(rgb[0]), f(rgb[1]), f(rgb[2])}
}

// limit clamps v to 0..top, and takes NaN to 0.
func limit(v, top float64) float64 {
	if v > 0 {
		return min(v, top)
	}
	return 0
}
