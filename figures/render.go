package figures

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
)

const (
	dotsPerInch = 220
	pixel       = vg.Inch / dotsPerInch
)

// Run draws the figure. The same figure gives the same bytes, and calls may overlap.
func (f Figure) Run(ctx context.Context) (Pictures, error) {
	if err := ctx.Err(); err != nil {
		return Pictures{}, err
	}
	page, err := f.layOut()
	if err != nil {
		return Pictures{}, err
	}
	var pictures Pictures
	if pictures.PNG, err = page.png(); err != nil {
		return Pictures{}, fmt.Errorf("encoding a figure as PNG: %w", err)
	}
	if pictures.PDF, err = page.pdf(); err != nil {
		return Pictures{}, fmt.Errorf("encoding a figure as PDF: %w", err)
	}
	return pictures, nil
}

func (p *page) png() ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(pageWidth, p.height), vgimg.UseDPI(dotsPerInch))
	p.draw(canvas)
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, canvas.Image())
	return file.Bytes(), err
}

// makePDFsRepeatable goes through fpdf's globals, since gonum's canvas hides the document.
var makePDFsRepeatable sync.Once

func (p *page) pdf() ([]byte, error) {
	makePDFsRepeatable.Do(func() {
		epoch := time.Unix(0, 0).UTC()
		fpdf.SetDefaultCreationDate(epoch)
		fpdf.SetDefaultModificationDate(epoch)
		fpdf.SetDefaultCatalogSort(true)
	})
	canvas := pdfCanvas{vgpdf.New(pageWidth, p.height)}
	p.draw(canvas)
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}

// pdfCanvas mends what vgpdf gets wrong.
type pdfCanvas struct{ *vgpdf.Canvas }

// DrawImage turns a colour bar over, since vgpdf draws it upside down, and reduces it to the 8 bits that fpdf reads.
func (c pdfCanvas) DrawImage(place vg.Rectangle, picture image.Image) {
	box := picture.Bounds()
	flipped := image.NewRGBA(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			flipped.Set(x, box.Min.Y+box.Max.Y-1-y, picture.At(x, y))
		}
	}
	c.Canvas.DrawImage(place, flipped)
}

// SetColor keeps vgpdf from darkening a translucent colour by applying its alpha twice.
func (c pdfCanvas) SetColor(ink color.Color) {
	if straight, ok := ink.(color.NRGBA); ok {
		ink = color.RGBA(straight)
	}
	c.Canvas.SetColor(ink)
}
