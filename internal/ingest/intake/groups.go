package intake

import (
	"fmt"
	"slices"

	"whichnorm/internal/sys/option"
)

// readGroups numbers the groups. A row without one is a group of its own.
func (r *reading) readGroups() error {
	r.groupByPerson()
	for _, j := range withRole(r.uses, Group) {
		l := r.levelsOf(j)
		r.Groups, r.Description.Groups = slices.Clone(l.of), len(l.all)
		for row, group := range r.Groups {
			if group < 0 {
				r.Groups[row] = int32(r.Description.Groups)
				r.Description.Groups++
			}
		}
		if r.Description.Groups < 2 {
			return fmt.Errorf("%w: every row has the same value in %s, so no row could have a neighbour; choose another column", option.Group, r.uses[j].place())
		}
		if alone := len(l.of) - l.present; alone > 0 {
			r.notef("%s is empty in %s; each is a group of its own", r.uses[j].place(), counted(alone, "row"))
		}
	}
	return nil
}

// groupByPerson looks at IDs that repeat, where classes are scored and the user named
// no group. A patient's rows would vote for each other, so the one column that names
// a person becomes the group. What another ID stands for is left to the user.
func (r *reading) groupByPerson() {
	if r.Need != LabelRequired || r.Group != "" {
		return
	}
	repeating := slices.DeleteFunc(slices.Clone(r.repeatingIDs), func(j int) bool { return r.uses[j].Role != ID })
	persons := slices.DeleteFunc(slices.Clone(repeating), func(j int) bool { return !r.namesPerson(j) })
	if len(persons) == 1 && r.isLabelAgain(persons[0]) {
		return
	} else if len(persons) == 1 {
		use := &r.uses[persons[0]]
		use.Role = Group
		r.notef("rows with the same %s do not vote for each other; %s allows it", use.title(), option.Drop.With(use.argument()))
		return
	}
	for _, j := range repeating {
		r.notef("%s has values that repeat; if rows that share one belong together, use %s", r.uses[j].place(), option.Group.With(r.uses[j].argument()))
	}
}

func (r *reading) namesPerson(j int) bool {
	return slices.ContainsFunc(wordsOf(r.uses[j].Name), isPerson)
}

// isLabelAgain says whether each class has one value in column j, as when the task is to
// tell speakers apart. As the group, it would leave no row a neighbour of its class.
func (r *reading) isLabelAgain(j int) bool {
	valueOf := make(map[int32]int32)
	for row, value := range r.levelsOf(j).of {
		class := r.Labels[0].ClassOf[row]
		if earlier, ok := valueOf[class]; ok && earlier != value {
			return false
		}
		valueOf[class] = value
	}
	return true
}
