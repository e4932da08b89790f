package experiment

import "testing"

func TestADifferenceIsLabelledAtWhatIsCompared(t *testing.T) {
	g, err := gridOf(t, `baseline = "square"|columns = "shape"|[sweep]|width = [2]|shape = ["square", "disc"]|[[row]]|measure = "area"`)
	if err != nil {
		t.Fatal(err)
	}
	if label := g.Lines[len(g.Lines)-1].Label(); label != "area − square, width = 2" {
		t.Error(label)
	}
}
