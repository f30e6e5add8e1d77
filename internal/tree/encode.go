package tree

import "encoding/json"

// AppendJSON appends the node as compact JSON, with keys in the order written.
func (n *Node) AppendJSON(out []byte) []byte {
	switch n.Kind {
	case String:
		return appendString(out, n.Text)
	case List:
		return append(n.appendItems(append(out, '[')), ']')
	case Map:
		return append(n.appendItems(append(out, '{')), '}')
	default:
		return append(out, n.Literal()...)
	}
}

func (n *Node) appendItems(out []byte) []byte {
	for i := range n.Items {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Map {
			out = append(appendString(out, n.Items[i].Key), ':')
		}
		out = n.Items[i].AppendJSON(out)
	}
	return out
}

func appendString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always encodes.
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
