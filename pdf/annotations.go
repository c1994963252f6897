package pdf

func (p *painter) paintAnnotations(frame matrix) {}
