package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
)

// A stageType is a type that was found fit to be cached, with the fingerprint of its code.
type stageType struct {
	reflect.Type
	code string
}

// typeName names a stage in recipes and orders. Type arguments appear in it with their whole import paths.
func typeName(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

// check returns the code fingerprint of a stage type that is fit to be cached.
func (g *Graph) check(stage, result reflect.Type) (string, error) {
	if stage.Kind() != reflect.Struct || stage.Name() == "" {
		return "", errors.New("a stage must be a struct with a name, passed by value")
	}
	if known, ok := g.types[typeName(stage)]; ok {
		if known.Type != stage {
			return "", errors.New("another type of stage has the same name")
		}
		return known.code, nil
	}
	parts := map[reflect.Type]bool{}
	if err := errors.Join(checkPlain(stage, parts), checkPlain(result, parts)); err != nil {
		return "", err
	}
	var packages []string
	for part := range parts {
		packages = append(packages, packagesOf(part)...)
	}
	code, err := g.code.Lines(packages...)
	if err == nil {
		g.types[typeName(stage)] = stageType{stage, code}
	}
	return code, err
}

// qualifier matches the import path and the dot before a name in a list of type arguments.
var qualifier = regexp.MustCompile(`(\w[\w.~%+/-]*)\.`)

// packagesOf returns the package of a named type and those of its type arguments, which reflect gives only as text.
func packagesOf(t reflect.Type) []string {
	if t.PkgPath() == "" {
		return nil
	}
	packages := []string{t.PkgPath()}
	for _, match := range qualifier.FindAllStringSubmatch(t.Name(), -1) {
		importPath, _ := url.PathUnescape(match[1]) // The compiler writes a dot in a path's last element as %2e.
		packages = append(packages, importPath)
	}
	return packages
}

// checkPlain refuses a type that could hold something which a recipe or an entry would miss.
// It adds to checked every type that t is made of.
func checkPlain(t reflect.Type, checked map[reflect.Type]bool) error {
	if checked[t] {
		return nil
	}
	checked[t] = true
	switch t.Kind() {
	case reflect.Func, reflect.Interface, reflect.Chan, reflect.Map, reflect.UnsafePointer,
		reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("%s is not plain data", t)
	case reflect.Slice, reflect.Array, reflect.Pointer:
		return checkPlain(t.Elem(), checked)
	case reflect.Struct:
		for field := range t.Fields() {
			if !field.IsExported() {
				return fmt.Errorf("field %s of %s is unexported", field.Name, t)
			}
			if cmp.Or(field.Tag.Get("cbor"), field.Tag.Get("json")) == "-" {
				return fmt.Errorf("field %s of %s is tagged \"-\", so the cache would drop it", field.Name, t)
			}
			if err := checkPlain(field.Type, checked); err != nil {
				return fmt.Errorf("field %s: %w", field.Name, err)
			}
		}
	}
	return nil
}
