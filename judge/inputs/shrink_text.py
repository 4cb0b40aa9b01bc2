from judge.inputs.shrink.text import shrink_text as shrink_text
