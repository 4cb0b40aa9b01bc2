from judge.inputs.description import Description

read_description = Description
