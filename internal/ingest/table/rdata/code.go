package rdata

// A workspace may hold functions and models beside its tables. Nothing records their
// size, so passing over them means reading them as R's serialize.c does.

func (d *decoder) skipBytecode() {
	if !d.descend() {
		return
	}
	defer d.ascend()
	d.value() // The instructions.
	for n := d.length(4); n > 0 && d.err == nil; n-- {
		if kind := d.int(); kind == typeBytecode {
			d.skipBytecode()
		} else {
			d.skipConstant(kind)
		}
	}
}

// skipConstant passes over one of compiled code's constants, in which calls may share parts.
func (d *decoder) skipConstant(kind int) {
	if !d.descend() {
		return
	}
	defer d.ascend()
	for ; d.err == nil; kind = d.int() {
		if kind == typeSharedDefinition {
			d.int() // Its number.
			kind = d.int()
		}
		switch kind {
		case typeSharedReference:
			d.int()
			return
		case typeAttributedCall, typeAttributedList:
			d.value()
		case typeCall, typePairlist:
		default:
			d.value()
			return
		}
		d.value() // The tag.
		d.skipConstant(d.int())
	}
}

// skipNamedEnvironment passes over a package or a namespace, which is saved by name.
func (d *decoder) skipNamedEnvironment() {
	d.int()
	d.vector(typeStrings)
	d.references = append(d.references, null)
}
