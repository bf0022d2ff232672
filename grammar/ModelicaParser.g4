// The syntax of Modelica 3.6 (specification A.2), left-factored so that every decision needs one token of lookahead.
//
// Where factoring makes a rule wider than the specification's, a comment says what the tree's builder refuses. Sheave
// also accepts `(expression)[i]` and `(expression).field`, and a class's annotation anywhere among its elements,
// equations and statements, as Modelica 3.1 did.
//
// The builder reads the labels; there is no parse tree. The `fold` actions turn each finished item into syntax tree
// nodes and free its contexts, so that the parser's memory grows neither with the file nor with a table.
parser grammar ModelicaParser;

options {
  tokenVocab = ModelicaLexer;
  superClass = ParserBase;
}

@header {
#include "compiler/syntax/parser_base.h"
}

// Where parsing starts

storedDefinition: ('within' enclosing=dottedName? ';')? (classes+=storedClass ';')* EOF;

storedClass: isFinal='final'? definition=classDefinition;

wholeClassBody: body=classBody EOF;

wholeExtendsBody: body=extendsBody EOF;

wholeExpression: value=expression EOF;

// Classes

classDefinition
  : isEncapsulated='encapsulated'? prefixes=classPrefixes
    ( name=Ident (deferred=DeferredBody | body=classBody)
    | extension='extends' name=Ident (deferred=DeferredBody | extended=extendsBody)
    )
  ;

classPrefixes
  : isPartial='partial'?
    ( kind=('class' | 'model' | 'record' | 'block' | 'connector' | 'type' | 'package' | 'function')
    | isExpandable='expandable' kind='connector'
    | purity=('pure' | 'impure') isOperator='operator'? kind='function'
    | isOperator='operator' kind=('record' | 'function')?
    )
  ;

classBody: shortForm=shortBody | longForm=composition;

extendsBody: arguments=classModification? longForm=composition;

shortBody
  : '='
    ( causality=('input' | 'output')? base=typeSpecifier dimensions=arraySubscripts? arguments=classModification?
    | form='enumeration' '(' (open=':' | literals+=enumerationLiteral (',' literals+=enumerationLiteral)*)? ')'
    | form='der' '(' base=typeSpecifier (',' inputs+=Ident)+ ')'
    )
    comment=description
  ;

enumerationLiteral: name=Ident comment=description;

composition
  : text=descriptionString? first=elementList sections+=section*
    (external=externalClause ';' (annotation=annotationClause ';')?)?
    close='end' name=Ident
  ;

section
  : visibility=('public' | 'protected') members=elementList
  | isInitial=InitialSection? ('equation' equations=equationList | 'algorithm' statements=statementList)
  ;

// Refused: a function's name that is more than an identifier.
externalClause
  : 'external' language=String?
    (first=componentReference ('=' function=Ident)? '(' arguments=expressionList? ')')?
    annotation=annotationClause?
  ;

// Elements

elementList
  locals [ElementNodes nodes]
  : (item=element ';' {fold_element($item.ctx, $nodes);} | annotations+=annotationClause ';')*
  ;

element
  : imported=importClause
  | inherited=extendsClause
  | isRedeclare='redeclare'? isFinal='final'? isInner='inner'? isOuter='outer'?
    ( definition=classDefinition
    | components=componentClause
    | isReplaceable='replaceable' (definition=classDefinition | components=componentClause)
      (constraint=constrainingClause comment=description)?
    )
  ;

importClause: 'import' first=Ident ('=' renamed=dottedName | tail=importTail)? description;

importTail
  : all='.*'
  | '.' (all='*' | '{' members+=Ident (',' members+=Ident)* '}' | next=Ident tail=importTail?)
  ;

extendsClause: 'extends' base=typeSpecifier arguments=classModification? annotation=annotationClause?;

constrainingClause: 'constrainedby' type=typeSpecifier arguments=classModification?;

componentClause
  : prefixes=typePrefix type=typeSpecifier dimensions=arraySubscripts?
    declarations+=componentDeclaration (',' declarations+=componentDeclaration)*
  ;

typePrefix
  : flow=('flow' | 'stream')? variability=('discrete' | 'parameter' | 'constant')? causality=('input' | 'output')?
  ;

componentDeclaration: declared=declaration ('if' condition=expression)? comment=description;

declaration: name=Ident dimensions=arraySubscripts? modifier=modification?;

// Modifications

modification
  : arguments=classModification ('=' (value=expression | isBreak='break'))?
  | ('=' | isAssignment=':=') (value=expression | isBreak='break')
  ;

classModification: '(' (items+=argument (',' items+=argument)*)? ')';

// Refused: 'break' anywhere but directly in an extends clause.
argument
  : isEach='each'? isFinal='final'?
    (name=dottedName modifier=modification? text=descriptionString? | replacement=replaceableRedeclaration)
  | isRedeclare='redeclare' isEach='each'? isFinal='final'? (plain=redeclaration | replacement=replaceableRedeclaration)
  | isBreak='break' (connection=connectEquation | broken=Ident)
  ;

replaceableRedeclaration: 'replaceable' plain=redeclaration constraint=constrainingClause?;

redeclaration
  : kind=classPrefixes name=Ident body=shortBody
  | prefixes=typePrefix type=typeSpecifier declared=declaration comment=description
  ;

// Equations

equationList
  locals [ClauseNodes nodes]
  : (item=equation ';' {fold_equation($item.ctx, $nodes);} | annotations+=annotationClause ';')*
  ;

// Refused: an expression without '=' that is not a call.
equation
  : ( left=simpleExpression ('=' right=expression)?
    | connection=connectEquation
    | keywords+='if' conditions+=expression 'then' bodies+=equationList
      (keywords+='elseif' conditions+=expression 'then' bodies+=equationList)*
      (keywords+='else' bodies+=equationList)? 'end' 'if'
    | keywords+='when' conditions+=expression 'then' bodies+=equationList
      (keywords+='elsewhen' conditions+=expression 'then' bodies+=equationList)* 'end' 'when'
    | 'for' indices=forIndices 'loop' bodies+=equationList 'end' 'for'
    )
    comment=description
  ;

connectEquation: 'connect' '(' left=componentReference ',' right=componentReference ')';

forIndices: items+=forIndex (',' items+=forIndex)*;

forIndex: name=Ident ('in' range=expression)?;

// Statements

statementList
  locals [ClauseNodes nodes]
  : (item=statement ';' {fold_statement($item.ctx, $nodes);} | annotations+=annotationClause ';')*
  ;

statement
  : ( target=componentReference (':=' value=expression | arguments=callArguments)
    | targets=outputList ':=' function=componentReference arguments=callArguments
    | 'break'
    | 'return'
    | keywords+='if' conditions+=expression 'then' bodies+=statementList
      (keywords+='elseif' conditions+=expression 'then' bodies+=statementList)*
      (keywords+='else' bodies+=statementList)? 'end' 'if'
    | keywords+='when' conditions+=expression 'then' bodies+=statementList
      (keywords+='elsewhen' conditions+=expression 'then' bodies+=statementList)* 'end' 'when'
    | 'for' indices=forIndices 'loop' bodies+=statementList 'end' 'for'
    | 'while' conditions+=expression 'loop' bodies+=statementList 'end' 'while'
    )
    description
  ;

// Expressions

expression
  : simple=simpleExpression
  | 'if' conditions+=expression 'then' values+=expression
    ('elseif' conditions+=expression 'then' values+=expression)* 'else' otherwise=expression
  ;

// The builder applies the precedence of section 3.2. Refused: `a < b < c`, `a ^ b ^ c`, `a : b : c : d`, and a sign or
// a 'not' after an operator that binds tighter than it does, as in `a * -b`.
simpleExpression
  : operands+=operand
    ( operators+=( ':' | 'or' | 'and' | '<' | '<=' | '>' | '>=' | '==' | '<>'
                 | '+' | '-' | '.+' | '.-' | '*' | '/' | '.*' | './' | '^' | '.^' )
      operands+=operand
    )*
  ;

operand
  : negation='not'? sign=('+' | '-' | '.+' | '.-')?
    ( literal=(Number | String | 'false' | 'true' | LastIndex)
    | reference=componentReference arguments=callArguments?
    | builtin=('der' | 'initial' | 'pure') arguments=callArguments
    | group=outputList subscripts=arraySubscripts? ('.' field=referencePart)?
    | open='[' rows=matrixRows ']'
    | open='{' (elements=expressionList ('for' indices=forIndices)?)? '}'
    )
  ;

typeSpecifier: global='.'? name=dottedName;

dottedName: parts+=Ident ('.' parts+=Ident)*;

componentReference: global='.'? parts+=referencePart ('.' parts+=referencePart)*;

referencePart: name=Ident subscripts=arraySubscripts?;

// Refused: a positional argument after a named one, and iterators after anything but one positional argument.
callArguments: '(' (items+=callArgument (',' items+=callArgument)* ('for' indices=forIndices)?)? ')';

// Refused: anything but an identifier before '='.
callArgument: first=argumentValue ('=' second=argumentValue)?;

argumentValue: value=expression | 'function' function=typeSpecifier arguments=callArguments;

outputList: '(' items+=outputItem (',' items+=outputItem)* ')';

outputItem: value=expression?;

expressionList
  locals [ExprNodes nodes]
  : item=expression {fold_expression($item.ctx, $nodes);} (',' item=expression {fold_expression($item.ctx, $nodes);})*
  ;

matrixRows
  locals [RowNodes nodes]
  : item=expressionList {fold_row($item.ctx, $nodes);} (';' item=expressionList {fold_row($item.ctx, $nodes);})*
  ;

arraySubscripts: '[' items+=subscript (',' items+=subscript)* ']';

subscript: ':' | value=expression;

// Descriptions

description: text=descriptionString? annotation=annotationClause?;

descriptionString: parts+=String ('+' parts+=String)*;

annotationClause: 'annotation' arguments=classModification;
