// Package generate holds what writes schemas/ and docs/rules.md. The root package's
// TestGeneratedFilesAreCurrent runs it.
package generate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// Comments returns the doc comments of a module's types and their fields, as a schema's
// Builder takes them. The module's files are in root.
func Comments(module string, root fs.FS) (map[string]string, error) {
	comments := map[string]string{}
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			addComments(comments, path.Join(module, path.Dir(name)), file)
		}
		return err
	})
	return comments, err
}

func addComments(comments map[string]string, pkg string, file *ast.File) {
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			declared := spec.(*ast.TypeSpec)
			key := pkg + "." + declared.Name.Name
			comments[key] = group.Doc.Text() + declared.Doc.Text()
			if fields, ok := declared.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					for _, name := range field.Names {
						comments[key+"."+name.Name] = field.Doc.Text()
					}
				}
			}
		}
	}
}
